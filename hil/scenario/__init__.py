"""The scenario language: vendor-neutral steps, whose expected results come from the oracle."""

from hil.scenario.model import Author, Identifier, Scenario

__all__ = ["Author", "Identifier", "Scenario"]
