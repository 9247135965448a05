"""A package that extends hil 0.1.0 through its public API. Never rewrite it."""
