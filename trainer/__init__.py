"""Learn from labelled searches. Importing this loads no torch; training does."""

from trainer.comparing import Entry, compare
from trainer.options import Options
from trainer.report import Estimate, Example, Point, Report, TrainingProgress
from trainer.running import estimate, train
from trainer.starting import METHODS

__all__ = [
    "METHODS",
    "Entry",
    "Estimate",
    "Example",
    "Options",
    "Point",
    "Report",
    "TrainingProgress",
    "compare",
    "estimate",
    "train",
]
