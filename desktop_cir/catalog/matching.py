"""Finding the library's pictures that a table's names stand for."""

import re
from collections.abc import Container
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from desktop_cir.catalog.picture_names import Wanted, bare, take_apart
from desktop_cir.library.comparing import comparable
from desktop_cir.library.paths import absolute
from desktop_cir.library.records import PictureName
from desktop_cir.library.store import Store

# What follows a code in the name of another view: A100_2.jpg, A100-back.jpg, A100 (3).jpg.
VIEW = re.compile(
    r"[-_. ]+\(?(\d\d?|[a-h]|(main|front|back|side|top|left|right|detail|alt|model)[-_ ]?\d*)\)?"
)
LONGEST_PADDED_CODE = 14

# A document is shown by its first page.
CANDIDATES = """SELECT stem, name, min(picture_id), root_id, path FROM locations WHERE {}
    GROUP BY root_id, path"""
# The stem itself, or followed by one of the characters from " " to ".", or by "@" or "_".
BEGINS = """(stem >= ?1 AND stem < ?1 || '/') OR (stem > ?1 || '@' AND stem < ?1 || 'A')
    OR (stem > ?1 || '_' AND stem < ?1 || '`')"""


class Candidate(NamedTuple):
    stem: str
    name: str
    picture_id: int
    root_id: int
    path: bytes


class Match(NamedTuple):
    pictures: list[int]
    rivals: list[Path]  # If there are any, the name could mean each, and so it means none.


class Matcher:
    def __init__(self, store: Store, table_file: Path, taken: Container[str] = ()) -> None:
        """`taken` has the stems that the table names: AB-2.jpg is no view of AB if AB-2 is sold."""
        self._db, self._taken = store.db, taken
        self._roots = {root.id: root for root in store.files.roots()}
        self._home = absolute(table_file.parent)

    def find(self, name: PictureName) -> Match:
        wanted = take_apart(name.text)
        found = self._by_code(wanted, name) if wanted.is_code else self._by_file_name(wanted)
        if name.needs_folder or (wanted.is_code and wanted.folders):
            found = [each for each in found if self._shared_folders(wanted, each)]
        if len(found) == 1:
            return Match([found[0].picture_id], [])
        by_stem: dict[str, list[Candidate]] = {}
        for each in sorted(found, key=lambda each: _view_order(wanted, each)):
            by_stem.setdefault(each.stem, []).append(each)
        views = [self._nearest(wanted, rivals) for rivals in by_stem.values()]
        for view in views:
            # Files in one folder that differ only in format are versions of one picture.
            folders = {self._path(each).parent for each in view}
            if len(folders) > 1 and len({each.picture_id for each in view}) > 1:
                return Match([], sorted(map(self._path, view)))
        return Match(list(dict.fromkeys(each.picture_id for view in views for each in view)), [])

    def _by_file_name(self, wanted: Wanted) -> list[Candidate]:
        found = self._select(BEGINS, wanted.bare_stem)
        return (
            [each for each in found if each.name == wanted.name]
            or [each for each in found if each.stem == wanted.stem]
            or [each for each in found if each.stem == wanted.bare_stem]
            or [each for each in found if bare(each.stem) == wanted.bare_stem]
        )

    def _by_code(self, wanted: Wanted, name: PictureName) -> list[Candidate]:
        code = wanted.stem
        found = [
            each
            for each in self._select(BEGINS, code)
            if each.stem == code
            or (VIEW.fullmatch(each.stem, len(code)) and each.stem not in self._taken)
        ]
        if found or name.fallback or not code.isdecimal():
            return found
        # A spreadsheet drops the zeros in front of a code.
        longer = (code.zfill(size) for size in range(len(code) + 1, LONGEST_PADDED_CODE + 1))
        padded = [stem for stem in longer if stem not in self._taken]
        return self._select(f"stem IN ({', '.join('?' * len(padded))})", *padded)

    def _select(self, condition: str, *parameters: str) -> list[Candidate]:
        rows = self._db.conn.execute(CANDIDATES.format(condition), parameters)
        return [Candidate(*row) for row in rows if row[3] in self._roots]

    def _nearest(self, wanted: Wanted, rivals: list[Candidate]) -> list[Candidate]:
        """Those whose folders agree best with the name's, and then those beside the table."""
        ranks = [
            (self._shared_folders(wanted, each), self._path(each).is_relative_to(self._home))
            for each in rivals
        ]
        best = max(ranks)
        return [each for each, rank in zip(rivals, ranks, strict=True) if rank == best]

    def _shared_folders(self, wanted: Wanted, candidate: Candidate) -> int:
        actual = map(comparable, reversed(self._path(candidate).parent.parts))
        pairs = zip(reversed(wanted.folders), actual, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    def _path(self, candidate: Candidate) -> Path:
        return self._roots[candidate.root_id] / candidate.path


def _view_order(wanted: Wanted, candidate: Candidate) -> tuple[bool, bool, int, str]:
    ending = candidate.stem.removeprefix(wanted.stem)
    return bool(ending), not re.search("main|front", ending), len(ending), candidate.name
