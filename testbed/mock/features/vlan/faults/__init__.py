"""Faults of VLANs, tags and flooding."""
