"""Asking a model for typed data."""

from agents.model.calls import Ask, Call, ModelFailure, Reply, one_line
from agents.model.client import Model
from agents.options import ModelOptions

__all__ = ["Ask", "Call", "Model", "ModelFailure", "ModelOptions", "Reply", "one_line"]
