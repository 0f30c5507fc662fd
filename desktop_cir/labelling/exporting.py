"""Write labels to a file that `reading` reads."""

import csv
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from desktop_cir.errors import CirError
from desktop_cir.labelling.formulas import defused
from desktop_cir.labelling.label import Label, as_json
from desktop_cir.library.content import PictureKey
from desktop_cir.library.store import Store
from desktop_cir.new_files import new_file
from desktop_cir.search.request import Round

Paths = dict[PictureKey, str]


@dataclass(frozen=True)
class Exported:
    written: int
    simplified: int = 0  # of those written: cut down to their last reference and their words
    left_out: int = 0

    @property
    def warning(self) -> str:
        """What the file could not hold, if anything."""
        if not (self.simplified or self.left_out):
            return ""
        return (
            "CSV holds one reference and one text for a label, and no rounds, crops, likes, "
            "dislikes, chip edits, later pages or pictures whose files have gone. "
            f"Simplified: {self.simplified:,}. Left out: {self.left_out:,}. "
            "Export to .jsonl to keep everything."
        )


def export(store: Store, labels: Sequence[Label], file: Path) -> Exported:
    if file.suffix.lower() not in WRITERS:
        raise CirError(f"Labels cannot be written as {file.name}. End it in .jsonl or .csv.")
    write, encoding = WRITERS[file.suffix.lower()]
    folder = file.absolute().parent  # Pictures below the file can travel with it.
    paths = {
        key: (path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path))
        for key, path in files_of(store, labels).items()
    }
    with new_file(file, "w", encoding=encoding, newline="") as stream:
        return write(labels, paths, stream)


def files_of(store: Store, labels: Iterable[Label]) -> dict[PictureKey, Path]:
    """The library's file for each picture, or else the copy that it keeps."""
    keys = {key for label in labels for key in label.pictures()}
    ids = {key: store.pictures.id_of(key) for key in keys}
    own = {each.key: each.path for each in store.pictures.get(filter(None, ids.values()))}
    return {key: path for key in ids if (path := own.get(key) or store.references.path_of(key))}


def with_paths(value: Any, paths: Paths) -> Any:
    """The content finds a picture that has moved, and the path one that a library lacks."""
    if isinstance(value, list):
        return [with_paths(part, paths) for part in value]
    if not isinstance(value, dict):
        return value
    if "sha256" in value:
        return {"path": paths.get(PictureKey(value["sha256"], value["page"] - 1)), **value}
    return {name: with_paths(part, paths) for name, part in value.items()}


def _write_json_lines(labels: Sequence[Label], paths: Paths, stream: IO[str]) -> Exported:
    for label in labels:
        line = json.dumps(with_paths(as_json(label.triplet), paths), ensure_ascii=False)
        # A file's name need not be Unicode. Its escape is also JSON's.
        stream.write(line.encode(errors="backslashreplace").decode() + "\n")
    return Exported(len(labels))


def _write_csv(labels: Sequence[Label], paths: Paths, stream: IO[str]) -> Exported:
    nameable = {
        key: path
        for key, path in paths.items()
        if not key.page and path == path.encode(errors="replace").decode()
    }
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    writer.writerow(("reference", "text", "target"))
    written = simplified = 0
    for label in labels:
        reference, text = label.reference, label.text
        teaches = text or reference not in (None, label.target)
        if teaches and all(key in nameable for key in (reference, label.target) if key):
            row = nameable[reference] if reference else "", text, nameable[label.target]
            writer.writerow(map(defused, row))
            written += 1
            simplified += not _is_flat(label)
    return Exported(written, simplified, len(labels) - written)


def _is_flat(label: Label) -> bool:
    first, *rest = label.rounds
    return not rest and first == Round(image=first.image, text=first.text)


# Excel reads UTF-8 only after a byte order mark.
WRITERS: dict[str, tuple[Callable[[Sequence[Label], Paths, IO[str]], Exported], str]] = {
    ".jsonl": (_write_json_lines, "utf-8"),
    ".csv": (_write_csv, "utf-8-sig"),
}
