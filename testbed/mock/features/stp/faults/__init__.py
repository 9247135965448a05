"""Faults of spanning tree."""
