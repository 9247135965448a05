from generators.recipes.parts import one_lan
from hil.scenario.core_steps import Send
from hil.scenario.settings import spec
from toy.settings import Muted
from toy.steps import ShowMute


def muting(outline):
    port = outline.values["port"]
    yield one_lan(spec(Muted, port))
    yield ShowMute(show_mute=port)
    yield Send(send="c", to="multicast", spares=[port])


RECIPES = [muting]
FILTERING_SETTINGS = [Muted]
