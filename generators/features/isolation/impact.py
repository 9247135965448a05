"""The configuration line that bears on port isolation, for `hil impact`."""

from generators.impact.meanings import ON_PORT, Meaning

ISOLATION = Meaning("medium", "a port's isolation changed", ("isolation",))

CONFIG_LINES = {rf"{ON_PORT} > switchport protected": ISOLATION}
