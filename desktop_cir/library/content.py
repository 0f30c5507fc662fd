"""What identifies a picture, and what is known of it, whichever file holds it."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class PictureKey(NamedTuple):
    """Names a picture wherever its file moves, in any library."""

    digest: str
    page: int = 0


@dataclass(frozen=True)
class Facts:
    width: int  # of the upright original
    height: int
    format: str
    transparent: bool
    truncated: bool
    pages: int


def inherited[T](
    old_pages: Mapping[PictureKey, T | None], new_pages: Iterable[PictureKey]
) -> dict[PictureKey, T]:
    """A page gets what the old page of its number had; an extra page, only if all had something."""
    by_number = {key.page: value for key, value in old_pages.items()}
    values = list(by_number.values())
    of_whole_file = values[-1] if values and None not in values else None
    found = ((key, by_number.get(key.page, of_whole_file)) for key in new_pages)
    return {key: value for key, value in found if value is not None}


def digest_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
