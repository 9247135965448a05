"""Readers of the Word, Excel and CSV files that users bring."""
