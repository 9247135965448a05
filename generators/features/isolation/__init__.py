"""What to test of port isolation."""
