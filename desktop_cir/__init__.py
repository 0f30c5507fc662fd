"""Offline image search that follows feedback, round after round."""
