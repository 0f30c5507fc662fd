"""What a search returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product


@dataclass(frozen=True)
class Chip:
    """One part of the intent. Its text is unique in a reply, and chip edits name it."""

    text: str
    role: Literal["seen", "wanted", "unwanted"]  # "seen" was read from the reference


@dataclass(frozen=True)
class FilterChip:
    """Feedback about a known fact, such as "under 120". Chip edits name it by its text too."""

    text: str
    condition: str = ""  # the filter that was applied, such as "price<120"
    problem: str = ""  # or why none could be


class Share(NamedTuple):
    """How much of a result's lead over the library's usual picture comes from one signal."""

    name: str  # in the user's words
    share: float


@dataclass(frozen=True)
class Result:
    picture: Picture
    score: float
    meets: tuple[float, ...] = ()  # for each chip, from 0 (goes against it) to 1 (satisfies it)
    stack: tuple[Picture, ...] = ()  # near-duplicates or other views, when the request groups them
    product: Product | None = None  # through the variant that this picture shows
    shares: tuple[Share, ...] = ()  # why it matched: largest first, and summing to one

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
    filters: tuple[FilterChip, ...] = ()
    weak: bool = False  # nothing in the library fits well
    more: bool = False  # a larger `top` would return more
    # The reference where the library has it, and near-duplicates of it that are larger.
    reference: Picture | None = None
    larger_copies: tuple[Picture, ...] = ()
    suggestions: tuple[str, ...] = ()  # the library's words that look like the search's
