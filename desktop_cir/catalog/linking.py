"""Matching the pictures that are indexed after their catalogue was imported."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from desktop_cir.catalog.matching import Matcher
from desktop_cir.library.database import in_short_transactions
from desktop_cir.library.links import Links
from desktop_cir.library.records import PictureName
from desktop_cir.library.store import Store

BREAK = re.compile(r"[ -.@_]")


def link_new_files(store: Store) -> None:
    newest = store.files.newest_location()
    behind = "SELECT id, source, linked_to FROM catalogues WHERE linked_to < ?"
    for catalogue_id, source, linked_to in store.db.execute(behind, [newest]).fetchall():
        products_by_stem: dict[str, list[int]] = {}
        for stem, product in store.db.execute(
            """SELECT stem, product_id FROM picture_names
            WHERE product_id IN (SELECT id FROM products WHERE catalogue_id = ?)""",
            [catalogue_id],
        ):
            products_by_stem.setdefault(stem, []).append(product)
        affected = {
            product
            for (stem,) in store.db.execute("SELECT stem FROM locations WHERE id > ?", [linked_to])
            for beginning in _beginnings(stem)
            for product in products_by_stem.get(beginning, ())
        }
        matcher = Matcher(store, Path(os.fsdecode(source)), products_by_stem)
        for some in in_short_transactions(sorted(affected)):
            with store.writing():
                _match_again(store, matcher, some)
        store.db.execute("UPDATE catalogues SET linked_to = ? WHERE id = ?", [newest, catalogue_id])


def _match_again(store: Store, matcher: Matcher, products: Iterable[int]) -> None:
    links = Links(store.db)
    names = links.names(products)
    for name in (name for its_names in names.values() for name in its_names):
        found = matcher.find(name).pictures
        if name.pictures:
            # A picture belongs to its product by content, even if it takes another's file name.
            found = [each for each in found if not _is_anothers(store, each, name)]
        if found:
            # A picture that still has such a name and was not found has lost to a better match.
            kept = [each for each in name.pictures if not _is_still_named(store, each, name)]
            name.pictures = list(dict.fromkeys(found + kept))
    links.replace(names)


def _is_anothers(store: Store, picture_id: int, name: PictureName) -> bool:
    query = "SELECT 1 FROM picture_names WHERE picture_id = ? AND stem != ?"
    is_new = picture_id not in name.pictures
    return is_new and bool(store.db.execute(query, [picture_id, name.stem]).fetchall())


def _is_still_named(store: Store, picture_id: int, name: PictureName) -> bool:
    stems = store.db.execute("SELECT stem FROM locations WHERE picture_id = ?", [picture_id])
    return any(name.stem in _beginnings(stem) for (stem,) in stems.fetchall())


def _beginnings(stem: str) -> Iterator[str]:
    """The stems of the names that could match a file."""
    yield stem
    yield from (stem[: found.start()] for found in BREAK.finditer(stem))
    yield from (stem[zeros:] for zeros in range(1, len(stem) - len(stem.lstrip("0")) + 1))
