"""The MAC address table."""
