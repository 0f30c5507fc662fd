"""Which files and folders a scan passes over."""

import fnmatch
import re
import unicodedata
from collections.abc import Sequence
from itertools import compress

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
        folder, slash, name = relative_path.rpartition("/")
        return bool(self.matching(folder + slash, [name]))

    def matching(self, folder: str, names: Sequence[str]) -> set[str]:
        """Those of a folder's names that match. `folder` is empty or ends in a slash."""
        # A slash is in no name, and one call for all of them is far quicker than one for each.
        normal, above = _normal("/".join(names)).split("/"), f"/{_normal(folder)}"
        by_name = compress(names, map(self._names.match, normal))
        by_path = compress(names, map(self._paths.match, map(above.__add__, normal)))
        return {*by_name, *by_path}

    def cover(self, relative_path: str) -> bool:
        """Whether the path or a folder above it matches."""
        parts = relative_path.split("/")
        return any(self.match("/".join(parts[:end])) for end in range(1, len(parts) + 1))


def _normal(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")
