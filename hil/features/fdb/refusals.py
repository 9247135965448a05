"""Ordinary values for a setting of the MAC table that a switch has refused."""

from dataclasses import replace

from hil.bench.refusals import FeatureRefusals, ordinary_mac
from testbed.features.fdb import Ageing, StaticMac
from testbed.setting import Setting


def _ordinary(setting: Setting) -> Setting:
    if isinstance(setting, StaticMac):
        return replace(setting, mac=ordinary_mac(0))
    return Ageing(600) if isinstance(setting, Ageing) else setting


REFUSALS = FeatureRefusals(_ordinary)
