"""A toy feature with a file for each layer: a muted port sends no frames out."""
