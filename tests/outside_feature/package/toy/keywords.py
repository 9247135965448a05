KEYWORDS = "muted?"
