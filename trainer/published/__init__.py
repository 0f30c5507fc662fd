"""Compositors from papers, the encoders that they were published with, and how they are run."""
