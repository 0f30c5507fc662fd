"""Learn from labelled searches. Importing this loads no torch; training does."""

from trainer.report import Estimate, Example, Point, Report, TrainingProgress
from trainer.running import METHODS, estimate, train

__all__ = [
    "METHODS",
    "Estimate",
    "Example",
    "Point",
    "Report",
    "TrainingProgress",
    "estimate",
    "train",
]
