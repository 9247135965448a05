"""Tests of the configuration that a switch already has: `hil verify`, and ports as found."""
