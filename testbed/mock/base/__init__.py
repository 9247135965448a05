"""The classes that a feature of the mock builds on: its settings and its pipeline."""
