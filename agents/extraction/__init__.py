"""From manuals to statements in the graph, which wait there for a person."""
