"""Test cases that were written elsewhere: reading their exports, and what they leave out."""
