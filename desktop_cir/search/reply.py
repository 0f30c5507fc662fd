"""What a search returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from desktop_cir.library.pictures import Picture


@dataclass(frozen=True)
class Chip:
    """One part of the intent. Its text is unique in a reply, and chip edits name it."""

    text: str
    role: Literal["seen", "wanted", "unwanted"]  # "seen" was read from the reference


@dataclass(frozen=True)
class Result:
    picture: Picture
    score: float
    meets: tuple[float, ...] = ()  # for each chip, from 0 (goes against it) to 1 (satisfies it)
    stack: tuple[Picture, ...] = ()  # near-duplicates, when the request groups them

    @property
    def path(self) -> Path:
        return self.picture.path

    @property
    def copies(self) -> tuple[Path, ...]:
        return self.picture.copies


@dataclass(frozen=True)
class Reply:
    results: tuple[Result, ...]
    chips: tuple[Chip, ...] = ()
    weak: bool = False  # nothing in the library fits well
    more: bool = False  # a larger `top` would return more
    # The reference where the library has it, and near-duplicates of it that are larger.
    reference: Picture | None = None
    larger_copies: tuple[Picture, ...] = ()
