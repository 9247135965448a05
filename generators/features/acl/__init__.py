"""What to test of access lists."""
