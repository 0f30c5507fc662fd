"""The API's product tables: `Library.catalog`."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from desktop_cir.arrays import Ids
from desktop_cir.catalog.importing import Import
from desktop_cir.catalog.numbers import Mark
from desktop_cir.catalog.reports import Choices, Preview, Report
from desktop_cir.keywords.upkeep import Upkeep
from desktop_cir.library.catalogues import Catalogue
from desktop_cir.library.database import storage_advice
from desktop_cir.library.paths import absolute
from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, ignore


class Catalog:
    def __init__(self, store: Store) -> None:
        self._store = store

    def import_file(
        self,
        file: str | os.PathLike[str],
        *,
        name: str | None = None,
        match_column: str | None = None,
        roles: Mapping[str, str] | None = None,
        decimal: Mark | None = None,
        encoding: str | None = None,
        listener: Listener = ignore,
    ) -> Report:
        """Attach a table, or bring its catalogue up to date. If it fails, nothing has changed.

        `roles` gives a column, or "" for none, to any role in `catalog.roles.HEADERS`.
        `match_column` is the column of the role "picture".
        """
        choices = Choices(_with_picture(roles, match_column), decimal, encoding)
        with storage_advice(self._store.folder), _no_cycle_collection():
            report = Import(self._store, absolute(Path(file)), name, choices, listener).commit()
            # Not with the listener, which could stop an import that has already happened.
            Upkeep(self._store).keep_up()
            return report

    def preview(
        self,
        file: str | os.PathLike[str],
        match_column: str | None = None,
        *,
        name: str | None = None,
        roles: Mapping[str, str] | None = None,
        decimal: Mark | None = None,
        encoding: str | None = None,
        listener: Listener = ignore,
    ) -> Preview:
        """What `import_file` would do. Writes nothing."""
        choices = Choices(_with_picture(roles, match_column), decimal, encoding)
        with storage_advice(self._store.folder), _no_cycle_collection():
            return Import(self._store, absolute(Path(file)), name, choices, listener).preview()

    def all(self) -> list[Catalogue]:
        with storage_advice(self._store.folder):
            return self._store.catalogues.all()

    def remove(self, name: str) -> None:
        """Its pictures stay, and its products return to their collections with the next import."""
        with storage_advice(self._store.folder):
            self._store.catalogues.remove(name)
            Upkeep(self._store).keep_up()

    def owners(self, picture_ids: Ids, where: Sequence[str] = ()) -> Ids:
        """A number for each picture, shared by the views of one product, and 0 without one."""
        with storage_advice(self._store.folder):
            return self._store.products.owners(picture_ids, where)

    def of(self, picture_ids: Iterable[int], where: Sequence[str] = ()) -> dict[int, Product]:
        """The variant that each picture shows, preferring one that meets `where`."""
        with storage_advice(self._store.folder):
            return self._store.products.of(picture_ids, where)

    def views(self, product: Product) -> list[Picture]:
        """The main one first."""
        with storage_advice(self._store.folder):
            ids = self._store.products.picture_ids(product.catalogue, product.handle)
            return self._store.pictures.get(ids)


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """Searching a table's millions of objects for cycles would be a quarter of the work."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _with_picture(roles: Mapping[str, str] | None, column: str | None) -> dict[str, str]:
    return {**(roles or {}), **({"picture": column} if column else {})}
