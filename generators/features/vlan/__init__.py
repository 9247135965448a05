"""What to test of VLANs."""
