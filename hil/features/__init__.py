"""One package for each feature. Its module `steps` has the feature's scenario steps."""
