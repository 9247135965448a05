"""Reads requirements as people write them. They are split by structure, and never by meaning."""

from agents.requirements.found import LeftOut, Requirement, RequirementList
from agents.requirements.reading import read_requirements

__all__ = ["LeftOut", "Requirement", "RequirementList", "read_requirements"]
