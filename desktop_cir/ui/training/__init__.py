"""Labelling, training and choosing among trained versions."""
