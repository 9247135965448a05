from hil.bench.checks import FeatureChecks
from toy.drivers import Muting


class Mutes(FeatureChecks):
    def shows(self, port, *, muted):
        case = self._case
        driver = case.session.switches[port.switch].platform.driver(Muting)
        shown = case.poll(lambda: driver.is_muted(port), muted, 1)
        case.log(f"{port.name} muted: {shown}")
        if shown != muted:
            case.fail(f"{port.name} muted: {shown}; expected {muted}", "wrong muting")
