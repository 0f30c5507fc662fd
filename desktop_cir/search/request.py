"""A search is a value: its rounds and its filters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey

MAX_ROUNDS = 200
MAX_CHARACTERS = 2000
MAX_MARKS = 1000

Source = Path | PictureKey
# "scan" and "graph" shortlist exactly or through HNSW; "all" scores every picture in full.
Candidates = Literal["auto", "scan", "graph", "all"]


class Crop(NamedTuple):
    """In the upright original's pixels."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class ChipEdit:
    chip: str  # the text of a chip in the previous reply
    action: Literal["remove", "flip", "rewrite"]
    text: str = ""  # what "rewrite" puts in its place


@dataclass(frozen=True)
class Round:
    image: Source | None = None  # becomes the reference
    crop: Crop | None = None  # of `image`, or else of the current reference
    example: bool = False  # `image` joins the reference instead of replacing it
    text: str = ""
    like: tuple[Source, ...] = ()
    dislike: tuple[Source, ...] = ()
    unmark: tuple[Source, ...] = ()  # takes back a like or a dislike
    edits: tuple[ChipEdit, ...] = ()
    closeness: float | None = None  # 0 explores, 1 stays close to the reference, 0.5 by default

    def __post_init__(self) -> None:
        # Scripts write paths as strings, lists for tuples, and one item for a list of one.
        tidy = vars(self)
        tidy["image"] = _source(self.image) if self.image else None
        tidy["crop"] = Crop(*self.crop) if self.crop else None
        tidy["edits"] = _several(self.edits)
        for marks in ("like", "dislike", "unmark"):
            tidy[marks] = tuple(map(_source, _several(tidy[marks])))
        if len(self.text) + sum(len(edit.text) for edit in self.edits) > MAX_CHARACTERS:
            raise CirError(f"A round holds at most {MAX_CHARACTERS:,} characters. Shorten it.")
        if self.closeness is not None and not 0 <= self.closeness <= 1:
            raise CirError("Closeness runs from 0 (explore) to 1 (close to the picture).")
        if self.crop and min(self.crop.width, self.crop.height) <= 0:
            raise CirError("A crop needs a width and a height above zero.")

    def renamed(self, rename: Callable[[Source], Source]) -> "Round":
        return replace(
            self,
            image=self.image and rename(self.image),
            like=tuple(map(rename, self.like)),
            dislike=tuple(map(rename, self.dislike)),
            unmark=tuple(map(rename, self.unmark)),
        )

    def sources(self) -> tuple[Source, ...]:
        return (*filter(None, [self.image]), *self.like, *self.dislike, *self.unmark)


@dataclass(frozen=True)
class Request:
    rounds: tuple[Round, ...]
    where: tuple[str, ...] = ()
    top: int = 50
    group: bool = False  # stack near-duplicates and a product's views under the best of them
    composer: str = "intent"
    sort: str = ""  # only the good matches, by "date", "name" or "price"; "-price" descends

    def __post_init__(self) -> None:
        vars(self).update(rounds=_several(self.rounds), where=_several(self.where))
        if len(self.rounds) > MAX_ROUNDS:
            raise CirError(f"A search holds at most {MAX_ROUNDS} rounds. Start a new search.")
        if sum(len(each.sources()) for each in self.rounds) > MAX_MARKS:
            raise CirError(f"A search names at most {MAX_MARKS:,} pictures. Start a new search.")
        if self.sort.removeprefix("-") not in ("date", "name", "price") and self.sort:
            raise CirError("Sort by date, name or price, with a minus in front to descend.")
        if self.top < 1:
            raise CirError("The number of results must be at least 1.")


def _source(named: Source) -> Source:
    return named if isinstance(named, PictureKey) else Path(named)


def _several(items: Any) -> tuple[Any, ...]:
    is_one = isinstance(items, str | Path | PictureKey | Round | ChipEdit)
    return (items,) if is_one else tuple(items)
