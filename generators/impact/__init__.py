"""What a change to the graph, or to a switch's configuration, touches."""
