"""Reading saved `show` output as data, with the templates that the drivers use."""
