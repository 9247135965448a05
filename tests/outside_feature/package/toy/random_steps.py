from generators.hunt.random_steps import RandomSteps
from hil.scenario.core_steps import Send
from hil.scenario.settings import spec
from toy.settings import Muted


class RandomMuting(RandomSteps):
    def settings(self, port):
        return [spec(Muted, port)] * 20

    def steps(self):
        return [Send(send="a", note="from the toy")] * 20
