"""What to test of spanning tree."""
