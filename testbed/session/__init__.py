"""A lab while a command uses it: connected, locked, changed and restored."""
