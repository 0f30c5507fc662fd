"""The parts of the window. Each shows some of `state` and calls its methods."""
