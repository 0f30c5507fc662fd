"""Read a file of triplets: a table, JSON Lines, or the layout of Shoes, FashionIQ or CIRR."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from desktop_cir.errors import CirError
from desktop_cir.labelling.finding import Finder
from desktop_cir.labelling.label import read_rounds
from desktop_cir.labelling.records import Record, read_records
from desktop_cir.labelling.tidying import tidy
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.library.content import PictureKey, digest_of
from desktop_cir.search.request import Round, Source

AnyPath = str | os.PathLike[str]


class Problem(NamedTuple):
    line: int
    reason: str


@dataclass(frozen=True)
class TripletFile:
    triplets: list[Triplet]
    problems: list[Problem]


@dataclass(frozen=True)
class Rows:
    triplets: list[tuple[int, Triplet]] = field(default_factory=list)  # each with its line
    problems: list[Problem] = field(default_factory=list)
    # Where the pictures that an export names by content lay when it was written.
    places: dict[PictureKey, Path] = field(default_factory=dict)

    def file_of(self, key: PictureKey) -> Path | None:
        """Its place, if the file there still has that content."""
        with suppress(OSError):
            if (path := self.places.get(key)) and digest_of(path) == key.digest:
                return path
        return None


def read_triplets(
    path: AnyPath, pictures: AnyPath | None = None, encoding: str | None = None
) -> TripletFile:
    """Stores nothing and opens no picture. `pictures` is a folder in which to find the names.

    A picture is a path, or a key where the file names it by content and it is not at its path.
    """
    rows = read_rows(path, pictures, encoding)
    # A path cannot name a later page.
    files: dict[Source, Path | None] = {k: rows.file_of(k) for k in rows.places if not k.page}
    triplets = [triplet for _, triplet in rows.triplets]

    def at_hand(source: Source) -> Source:
        return files.get(source) or source

    if files:
        triplets = [
            Triplet(tuple(step.renamed(at_hand) for step in each.rounds), at_hand(each.target))
            for each in triplets
        ]
    return TripletFile(triplets, rows.problems)


def read_rows(path: AnyPath, pictures: AnyPath | None, encoding: str | None) -> Rows:
    file = Path(path).absolute()
    records = read_records(file, encoding or "utf-8-sig")
    if not records:
        raise CirError(f"{file.name} has no triplets. Give each a row: reference, text, target.")
    if not any("target" in record.fields or record.problem for record in records):
        raise CirError(
            f"{file.name} names no targets, so it cannot teach. "
            "Of a published data set, take the training file and not the test file."
        )
    is_list = bool(records[0].entry)
    reader = _Reader(_finder(file, pictures, is_list), _cirr_split(file) if is_list else {})
    for record in records:
        try:
            reader.rows.triplets.append((record.line, reader.triplet(record)))
        except CirError as error:
            entry = f"Entry {record.entry:,}: " if is_list else ""
            reader.rows.problems.append(Problem(record.line, f"{entry}{error}"))
    return reader.rows


def _finder(file: Path, pictures: AnyPath | None, is_list: bool) -> Finder:
    if pictures is not None:
        if not os.path.isdir(pictures):  # noqa: PTH112 (Path.is_dir can raise)
            raise CirError(f"There is no folder {pictures}. Name the one that holds the pictures.")
        return Finder(Path(pictures).absolute(), search=True)
    # The published lists give bare names. FashionIQ and CIRR keep them in a folder beside.
    is_aside = is_list and file.parent.name == "captions"
    return Finder(file.parent.parent if is_aside else file.parent, search=is_list)


def _cirr_split(file: Path) -> dict[str, str]:
    """The path of each name, from the split file that belongs to a file of captions."""
    name = f"split.{file.name.removeprefix('cap.')}"
    for folder in (file.parent.parent / "image_splits", file.parent):
        with suppress(OSError, ValueError, RecursionError):
            split = json.loads((folder / name).read_bytes())
            if isinstance(split, dict):  # FashionIQ's is a list, and has no paths.
                return {name: path for name, path in split.items() if isinstance(path, str)}
    return {}


class _Reader:
    def __init__(self, finder: Finder, paths: dict[str, str]) -> None:
        self._finder, self._paths = finder, paths
        self.rows = Rows()

    def triplet(self, record: Record) -> Triplet:
        if record.problem:
            raise CirError(record.problem)
        fields = record.fields
        target = self._picture(fields.get("target", ""))
        if not target:
            raise CirError("The target is missing. Name the picture that should be found.")
        if "rounds" not in fields:
            reference = self._picture(fields.get("reference", ""))
            return tidy([Round(image=reference, text=_text(fields.get("text", "")))], target)
        if fields.get("reference") or fields.get("text"):
            raise CirError('Give either "rounds", or "reference" and "text".')
        rounds = [step.renamed(self._found) for step in read_rounds(fields["rounds"])]
        self._note_places(fields["rounds"])
        return tidy(rounds, target)

    def _picture(self, named: object) -> Source | None:
        if type(named) in (str, int):
            name = str(named).strip()
            return self._finder.find(self._paths.get(name, name)) if name else None
        source = read_rounds({"image": named})[0].image
        self._note_places(named)
        return source

    def _found(self, source: Source) -> Source:
        return source if isinstance(source, PictureKey) else self._finder.find(str(source))

    def _note_places(self, value: Any) -> None:
        if isinstance(value, dict) and isinstance(value.get("path"), str):
            with suppress(CirError):  # The library may have that content all the same.
                key = read_rounds({"image": value})[0].image
                if isinstance(key, PictureKey) and key not in self.rows.places:
                    self.rows.places[key] = self._finder.find(value["path"])
        elif isinstance(value, dict | list):
            for part in value.values() if isinstance(value, dict) else value:
                self._note_places(part)


def _text(value: object) -> str:
    """FashionIQ has two captions for a pair, which are meant to be read together."""
    parts = value if isinstance(value, list) else [value]
    if not all(type(part) in (str, int, float) for part in parts):
        raise CirError("The text must be text, or a list of texts. Put it in quotation marks.")
    if len(parts) == 1:
        return str(parts[0])
    return " and ".join(dict.fromkeys(filter(None, (str(part).strip(" .?,") for part in parts))))
