from generators.impact.meanings import ON_PORT, Meaning

CONFIG_LINES = {f"{ON_PORT} > switchport mute": Meaning("medium", "muting changed", ("toy",))}
