"""What a program can tell from a requirement's words, to hold a model's reading against."""
