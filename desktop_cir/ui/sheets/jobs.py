"""Jobs for child processes, which import this module and so must not get Qt with it."""

from dataclasses import dataclass, field
from pathlib import Path

from desktop_cir.api import Library
from desktop_cir.catalog.numbers import Mark
from desktop_cir.catalog.reports import Preview, Report
from desktop_cir.curation import Entry
from desktop_cir.export.columns import OF_PRODUCTS
from desktop_cir.export.exporter import SUFFIXES, Exported, Layout
from desktop_cir.library.catalogues import Catalogue
from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.new_files import remove_abandoned_drafts
from desktop_cir.progress import Listener

MOST_LISTED = 500


@dataclass(frozen=True)
class TableChoices:
    """A table, and what the user has said about it. The rest is left to detection."""

    file: Path
    name: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    decimal: Mark | None = None
    encoding: str | None = None


def preview_table(library: Library, table: TableChoices, listener: Listener) -> Preview:
    return library.catalog.preview(**vars(table), listener=listener)


def import_table(library: Library, table: TableChoices, listener: Listener) -> Report:
    return library.catalog.import_file(**vars(table), listener=listener)


def catalogues(library: Library, listener: Listener) -> list[Catalogue]:
    return library.catalog.all()


def remove_catalogue(library: Library, name: str, listener: Listener) -> None:
    library.catalog.remove(name)


@dataclass(frozen=True)
class Selection:
    """What to export: a collection, or else pictures."""

    collection: str | None
    picture_ids: tuple[int, ...]
    where: tuple[str, ...]
    only_pictures: frozenset[int]  # the others stand for the products that they show

    def entries(self, library: Library) -> list[Entry]:
        if self.collection is not None:
            return library.collections.entries(self.collection)
        return [
            entry
            if entry.pictures[0].id in self.only_pictures
            else library.export.with_views(entry)
            for entry in library.export.entries(self.picture_ids, self.where)
        ]


@dataclass(frozen=True)
class Contents:
    count: int
    products: int
    files: int
    columns: list[str]
    default_columns: dict[str, list[str]]  # by suffix
    offline_folders: list[Path]
    first_pictures: list[Picture]  # with every view of a product
    first_products: list[tuple[Product, int | None]]  # each with its picture's id


def contents(library: Library, selection: Selection, listener: Listener) -> Contents:
    entries = selection.entries(library)
    pictures = list({each.id: each for entry in entries for each in entry.pictures}.values())
    products = [
        (each.product, each.picture.id if each.picture else None)
        for each in entries
        if each.product
    ]
    columns = library.export.columns(entries)
    offline = [each.path for each in pictures if each.offline]
    return Contents(
        count=len(entries),
        products=len(products),
        files=len(pictures),
        columns=[name for name in columns if products or name not in OF_PRODUCTS],
        default_columns={each: library.export.default_columns(entries, each) for each in SUFFIXES},
        first_pictures=pictures[:MOST_LISTED],
        first_products=products[:MOST_LISTED],
        offline_folders=[
            root for root in library.folders() if any(path.is_relative_to(root) for path in offline)
        ],
    )


def copy_files(
    library: Library, selection: Selection, folder: Path, numbered: bool, listener: Listener
) -> Exported:
    entries = selection.entries(library)
    return library.export.copy(entries, folder, numbered=numbered, listener=listener)


def write_file(
    library: Library,
    selection: Selection,
    file: Path,
    layout: Layout,
    overwrite: bool,
    listener: Listener,
) -> Exported:
    entries = selection.entries(library)
    return library.export.write(entries, file, layout, overwrite=overwrite, listener=listener)


def remove_drafts(_: Library, folder: Path) -> None:
    remove_abandoned_drafts(folder)
