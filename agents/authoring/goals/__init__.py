"""What a test is there to show, in terms that a program can check against any scenario."""
