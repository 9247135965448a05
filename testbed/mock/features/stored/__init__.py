"""Lines that the mock keeps in its running configuration, and does not act on."""
