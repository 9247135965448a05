"""The gates: programs that a scenario must pass before it counts as a test. None reads English."""
