"""A run on many benches: a pytest-xdist worker for each, and one log."""
