"""Faults of access lists."""
