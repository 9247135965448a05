"""From the graph to outlines, and from outlines to the stock suite."""
