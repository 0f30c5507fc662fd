"""What a training method is given, and what it hands back."""

import hashlib
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from desktop_cir.encoders.device import Device
from desktop_cir.encoders.model import Model
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.library.versions import Version
from desktop_cir.progress import Listener
from desktop_cir.search.evaluation import Scores
from trainer.options import Options
from trainer.report import Example, Point


@dataclass
class Run:
    store: Store
    space: Space  # the one that searches use now
    model: Model  # that space's
    active: Version | None
    triplets: Sequence[Triplet]
    judged: Path | None  # a file of judged searches, for the methods that can learn from one
    options: Options  # with the method's defaults filled in
    seed: int
    device: Device
    work: Path  # Kept when a run is stopped, for the same run to resume from.
    parts: Path  # The method writes the version's files here.
    features: Path  # for what frozen encoders make of the labels, which runs may share
    listener: Listener
    skipped: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)

    def original_model(self) -> Model:
        """The model as it was before any tuning, on which every composer is trained."""
        return self.store.versions.original_of(self.space, self.listener)

    def resume_only_on(self, material: object) -> None:
        """Drop a stopped run's files if they were made from other material, or another split."""
        stamp = self.work / f"{digest_of(material)}.stamp"
        if not stamp.exists():
            for file in filter(Path.is_file, list(self.work.iterdir())):
                file.unlink()
            stamp.touch()

    def inherit(self, *names: str) -> None:
        """Take over these parts of the active version, or with no names all that it has."""
        for file in self.active.parts() if self.active else ():
            if file.name in names or not names:
                shutil.copyfile(file, self.parts / file.name)

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[phase] = self.seconds.get(phase, 0) + time.perf_counter() - start


@dataclass(frozen=True)
class Trial:
    """Each held-out search, by what is active and by what was learned.

    Scores are `evaluation.measure`'s, plus "merit": a finer measure, by which the gate judges.
    """

    before: list[Scores]
    after: list[Scores]
    groups: list[int]  # Searches of one group are not independent evidence.
    trained_on: int
    examples: tuple[Example, ...] = ()
    curve: tuple[Point, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    space: str = ""  # the fingerprint of the tuned model, if the encoders were tuned
    is_on_pictures: bool = False  # With no labels, each search is for a picture by its own word.


class TooFewLabelsError(Exception):
    def __init__(self, more_needed: int) -> None:
        super().__init__(f"Too few labels to tell better from worse. Add {more_needed:,} more.")
        self.more_needed = more_needed


class Method(Protocol):
    """A module of `trainer.methods`."""

    DEFAULTS: Options

    def fit(self, run: Run) -> Trial: ...

    def seconds(self, run: Run) -> float:
        """About how long `fit` would take here. Takes a few seconds at most."""


def digest_of(values: object) -> str:
    return hashlib.sha256(repr(values).encode(errors="surrogatepass")).hexdigest()[:16]
