"""Which files and folders a scan passes over."""

import fnmatch
import re
import unicodedata
from collections.abc import Sequence

from desktop_cir.library.layout import CACHE_FOLDER, REFERENCES_FOLDER, VERSIONS_FOLDER

BUILT_IN = (
    ".*",  # hidden files, macOS's "._" companions, and most recycle bins
    "@eaDir",
    "@Recycle",
    "#recycle",
    "#snapshot",
    "$RECYCLE.BIN",
    "RECYCLER",
    "System Volume Information",
    "__MACOSX",
    "*.lrdata",
    CACHE_FOLDER,
    REFERENCES_FOLDER,
    VERSIONS_FOLDER,
)


class IgnoreRules:
    """A pattern matches a name or, if it has a slash inside, the end of a path, in any case."""

    def __init__(self, patterns: Sequence[str]) -> None:
        cleaned = [_normal(each).replace("\\", "/").strip("/") for each in (*BUILT_IN, *patterns)]
        self._names = _any_of([pattern for pattern in cleaned if "/" not in pattern])
        self._paths = _any_of([f"*/{pattern}" for pattern in cleaned if "/" in pattern])

    def match(self, relative_path: str) -> bool:
        path = _normal(relative_path)
        return bool(self._names.match(path.rpartition("/")[2]) or self._paths.match(f"/{path}"))

    def cover(self, relative_path: str) -> bool:
        """Whether the path or a folder above it matches."""
        parts = relative_path.split("/")
        return any(self.match("/".join(parts[:end])) for end in range(1, len(parts) + 1))


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")
