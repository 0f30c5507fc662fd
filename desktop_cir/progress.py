"""How long work tells an interface where it is."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Stage = Literal[
    "wait", "download", "prepare", "scan", "encode", "organise", "watch", "evaluate", "train"
]


@dataclass(frozen=True)
class Progress:
    stage: Stage
    label: str
    done: int = 0
    total: int = 0  # 0 while unknown. Bytes in the download stage, files in the encode stage.
    rate: float = 0.0  # units a second

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.rate and self.total else None

    def describe(self) -> str:
        """For example "Indexing 12,400 of 40,000 · 31/s · 15 min left"."""
        scale, unit = (1e6, " MB") if self.stage == "download" else (1, "")
        count = f" {self.done / scale:,.0f}" if self.done or self.total else ""
        count += f" of {self.total / scale:,.0f}{unit}" if self.total else ""
        parts = [self.label + ("" if self.stage == "prepare" else count)]
        if self.seconds_left:
            rate = self.rate / scale
            parts.append(f"{rate:,.{0 if rate >= 10 else 1}f}{unit}/s")
            parts.append(f"{duration(self.seconds_left)} left")
        return " · ".join(parts)


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds + 0.5:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


# The work waits while a listener runs, so a listener pauses it by blocking and stops it by raising.
Listener = Callable[[Progress], None]


def ignore(_: Progress) -> None:
    """The listener for callers who do not watch."""


def throttled(listener: Listener, seconds: float = 0.1) -> Listener:
    """Pass on the first report, and then one in each interval."""
    due = 0.0

    def report(progress: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            listener(progress)
            due = time.monotonic() + seconds

    return report
