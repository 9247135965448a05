from hil.scenario.fields import PortName
from hil.scenario.python_format import call
from hil.scenario.step import Check, Claim, Effort
from toy.settings import muted_ports


class ShowMute(Check[tuple, Claim[tuple]]):
    """Check whether the switch shows a port as muted."""

    show_mute: PortName

    def predict(self, context):
        port = context.names.port(self.show_mute)
        return (port, port in muted_ports(context.bridge.config)), context.bridge

    def script(self, outcome, code):
        port, is_muted = outcome
        yield call("bench.toy.shows", code.address(port), f"muted={is_muted}")

    def story(self, outcome, words):
        port, is_muted = outcome
        yield "Then", f"{words.port(port)} shows as {'muted' if is_muted else 'not muted'}"

    def effort(self, outcome, lab):
        return Effort()
