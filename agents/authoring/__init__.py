"""From requirements and outlines to gated, reviewed and audited tests."""
