"""The API's exports: `Library.export`."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from desktop_cir.curation import Entry
from desktop_cir.curation.entries import of_pictures, with_views
from desktop_cir.errors import CirError
from desktop_cir.export import columns as column_sets
from desktop_cir.export import contact_sheet, copies, lookbook, tables
from desktop_cir.export.cards import Caption, Card, Showing, make_card
from desktop_cir.export.destination import as_text, drafting, require_free, safe_name
from desktop_cir.export.tables import Table
from desktop_cir.library.content import digest_of
from desktop_cir.library.database import storage_advice
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store
from desktop_cir.new_files import remove_abandoned_drafts
from desktop_cir.progress import Listener, Progress, ignore, throttled

AnyPath = str | os.PathLike[str]

TABLES = {".csv": tables.write_csv, ".xlsx": tables.write_xlsx}
# Each writer with the longer side of its pictures.
DOCUMENTS: dict[str, tuple[Callable[[Showing, Path], str | None], int]] = {
    ".pdf": (contact_sheet.write_contact_sheet, contact_sheet.PICTURE_SIDE),
    ".html": (lookbook.write_lookbook, lookbook.PICTURE_SIDE),
}
SUFFIXES = (*TABLES, *DOCUMENTS)
MAX_CARDS = 2000  # A document is built in memory, and someone has to open it.


@dataclass(frozen=True)
class Layout:
    columns: Sequence[str] | None = None  # None for `Exporter.default_columns`
    title: str = ""  # of a document; by default, its file's name
    currency: str = ""  # goes before a document's prices
    reimportable: bool = False  # a table with the catalogue's own header and every variant's row


@dataclass(frozen=True)
class Exported:
    count: int  # files copied, rows or cards
    files: list[Path]  # with the copies that were there already
    # Not copied, or shown from their thumbnails, with the library folder that each needs.
    unreachable: dict[Path, Path] = field(default_factory=dict)
    warning: str | None = None  # to show to the user

    @property
    def needed_folders(self) -> dict[Path, int]:
        return dict(Counter(self.unreachable.values()))


class Exporter:
    """Entries come from `Library.collections.entries`, or from `entries` for results."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def entries(self, picture_ids: Iterable[int], where: Sequence[str] = ()) -> list[Entry]:
        """With the search's `where`, each has the file and the variant that met it."""
        with storage_advice(self._store.folder):
            return of_pictures(self._store, picture_ids, where)

    def with_views(self, entry: Entry) -> Entry:
        """A picture's entry, with the other views of the product that it shows."""
        with storage_advice(self._store.folder):
            return with_views(self._store, entry)

    def columns(self, entries: Sequence[Entry]) -> list[str]:
        with storage_advice(self._store.folder):
            return list(column_sets.all_columns(self._store, entries))

    def default_columns(self, entries: Sequence[Entry], suffix: str) -> list[str]:
        if suffix.lower() in DOCUMENTS:
            return list(column_sets.FOR_CLIENTS)
        with storage_advice(self._store.folder):
            return column_sets.for_tables(column_sets.all_columns(self._store, entries))

    @staticmethod
    def file_name(title: str, suffix: str = "") -> str:
        """A name to offer for a collection's file or folder, whatever the collection is called."""
        return safe_name(title, suffix)

    def copy(
        self,
        entries: Sequence[Entry],
        folder: AnyPath,
        *,
        numbered: bool = False,
        listener: Listener = ignore,
    ) -> Exported:
        """Copy the original of each entry's every picture. Nothing is ever overwritten."""
        _require_some(entries)
        by_content = {each.key.digest: each for entry in entries for each in entry.pictures}
        pictures = list(by_content.values())
        named = list(zip(pictures, copies.prefixes(len(pictures), numbered), strict=True))
        with storage_advice(Path(folder)):
            target = copies.Folder(Path(folder).absolute())
            placed = [
                target.take_in(source, prefix)
                for picture, prefix in _reporting(named, "Copying", listener)
                if (source := copies.readable_file(picture))
            ]
        files = [file for file, _ in placed]
        return Exported(sum(is_new for _, is_new in placed), files, self._unreachable(pictures))

    def write(
        self,
        entries: Sequence[Entry],
        file: AnyPath,
        layout: Layout | None = None,
        *,
        overwrite: bool = False,
        listener: Listener = ignore,
    ) -> Exported:
        """Write the format that the suffix names. Raises AlreadyExistsError unless `overwrite`."""
        file, layout = Path(file).absolute(), layout or Layout()
        suffix = file.suffix.lower()
        if suffix not in SUFFIXES:
            raise CirError(f"Cannot tell the format of {file}. End it in {', '.join(SUFFIXES)}.")
        _require_some(entries)
        with storage_advice(self._store.folder):
            self._require_no_original(file)
            if not overwrite:
                require_free(file)
            table = self._table(entries, suffix, layout)
            remove_abandoned_drafts(file.parent)
            with drafting(file, overwrite=overwrite) as draft:
                if suffix in TABLES:
                    TABLES[suffix](table, draft)
                    return Exported(len(table.rows), [file])
                write_document, side = DOCUMENTS[suffix]
                cards = self._cards(entries, table, layout.currency, side, listener)
                warning = write_document(Showing(as_text(layout.title or file.stem), cards), draft)
        shown = (entry.picture for entry in entries if entry.picture)
        return Exported(len(cards), [file], self._unreachable(shown), warning)

    def _table(self, entries: Sequence[Entry], suffix: str, layout: Layout) -> Table:
        if layout.reimportable:
            if suffix in DOCUMENTS or layout.columns is not None:
                raise CirError("A re-importable export is a CSV or XLSX with all of its columns.")
            return column_sets.original_rows(self._store, entries)
        if suffix in DOCUMENTS and len(entries) > MAX_CARDS:
            raise CirError(f"A document shows at most {MAX_CARDS:,} pictures. Export it in parts.")
        names = self.default_columns(entries, suffix) if layout.columns is None else layout.columns
        if suffix in TABLES and not names:
            raise CirError("A table needs a column. Choose at least one.")
        return column_sets.chosen(column_sets.all_columns(self._store, entries), names)

    def _cards(
        self, entries: Sequence[Entry], table: Table, currency: str, side: int, listener: Listener
    ) -> list[Card]:
        captions = [Caption.of(zip(table.header, row, strict=True), currency) for row in table.rows]
        pairs = zip(_reporting(entries, "Preparing pictures", listener), captions, strict=True)
        return [make_card(self._store, entry.picture, caption, side) for entry, caption in pairs]

    def _require_no_original(self, file: Path) -> None:
        if not file.is_file():
            return
        sources = (catalogue.source for catalogue in self._store.catalogues.all())
        if (
            self._store.files.digest_at(file)
            or self._store.pictures.ids_of(digest_of(file))
            or any(source.exists() and source.samefile(file) for source in sources)
        ):
            raise CirError(f"{file} is one of the library's originals. Choose another name.")

    def _unreachable(self, pictures: Iterable[Picture]) -> dict[Path, Path]:
        with storage_advice(self._store.folder):
            roots = [root.path for root in self._store.files.roots()]
        paths = (picture.path for picture in pictures if not copies.readable_file(picture))
        return {path: next(filter(path.is_relative_to, roots), path.parent) for path in paths}


def _require_some(entries: Sequence[Entry]) -> None:
    if not entries:
        raise CirError("There is nothing to export. Choose some pictures or products first.")


def _reporting[T](items: Sequence[T], label: str, listener: Listener) -> Iterator[T]:
    listener = throttled(listener)
    for done, item in enumerate(items):
        listener(Progress("organise", label, done, len(items)))
        yield item
