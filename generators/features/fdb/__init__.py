"""What to test of the MAC address table."""
