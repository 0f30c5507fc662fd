"""What a run tells its caller: beforehand, as it goes, and at the end."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from desktop_cir.library.content import PictureKey
from desktop_cir.progress import Progress


@dataclass(frozen=True)
class Estimate:
    seconds: float
    labels: int
    more_needed: int = 0  # before a run could tell better from worse
    resumes: bool = False  # A stopped run with these labels and settings is carried on.
    device: str = "CPU"


@dataclass(frozen=True)
class Point:
    step: int
    loss: float
    recall: float | None = None  # Recall@10 on the held-out labels in percent, at some steps


@dataclass(frozen=True)
class TrainingProgress(Progress):
    curve: tuple[Point, ...] = ()  # all of it so far, also after resuming


@dataclass(frozen=True)
class Example:
    """A held-out search, with its first results before and after."""

    text: str
    reference: PictureKey | None
    target: PictureKey
    before: tuple[PictureKey, ...]
    after: tuple[PictureKey, ...]
    rank_before: int  # of the target, from 1
    rank_after: int


@dataclass(frozen=True)
class Report:
    method: str
    message: str  # the outcome in a sentence or two
    activated: bool = False
    version: int | None = None  # Only a result that was activated is kept.
    more_needed: int = 0  # labels, if there were too few to tell
    # In percent, on the held-out labels: "recall@1", "recall@10", "recall@50", "p@10" and "map".
    before: dict[str, float] = field(default_factory=dict)
    after: dict[str, float] = field(default_factory=dict)
    margin: dict[str, float] = field(default_factory=dict)  # of each change, at 95% confidence
    trained_on: int = 0
    held_out: int = 0
    is_on_pictures: bool = False  # Those counts and scores are of pictures, for lack of labels.
    skipped: tuple[str, ...] = ()  # why some labels or rows were not used
    examples: tuple[Example, ...] = ()
    curve: tuple[Point, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)  # for each phase

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        examples = tuple(_example(**each) for each in fields.get("examples", ()))
        curve = tuple(Point(**each) for each in fields.get("curve", ()))
        skipped = tuple(fields.get("skipped", ()))
        return cls(**{**fields, "examples": examples, "curve": curve, "skipped": skipped})


def _example(reference: Any, target: Any, before: Any, after: Any, **rest: Any) -> Example:
    return Example(
        reference=PictureKey(*reference) if reference else None,
        target=PictureKey(*target),
        before=tuple(PictureKey(*key) for key in before),
        after=tuple(PictureKey(*key) for key in after),
        **rest,
    )
