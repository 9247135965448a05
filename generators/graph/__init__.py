"""The knowledge graph: its schema, its files and stores, and its views."""
