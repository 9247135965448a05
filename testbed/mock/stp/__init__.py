"""The released paths of what is in `testbed.mock.features.stp`."""
