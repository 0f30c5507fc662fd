"""What identifies a picture, and what is known of it, whichever file holds it."""

import hashlib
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


def digest_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
