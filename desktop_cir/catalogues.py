"""The API's product tables: `Library.catalog`."""

from collections.abc import Iterable, Sequence

from desktop_cir.library.catalogues import Catalogue
from desktop_cir.library.database import storage_advice
from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.library.store import Store


class Catalog:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Catalogue]:
        with storage_advice(self._store.folder):
            return self._store.catalogues.all()

    def remove(self, name: str) -> None:
        """Its pictures stay, and its products return to their collections with the next import."""
        with storage_advice(self._store.folder):
            self._store.catalogues.remove(name)

    def of(self, picture_ids: Iterable[int], where: Sequence[str] = ()) -> dict[int, Product]:
        """The variant that each picture shows, preferring one that meets `where`."""
        with storage_advice(self._store.folder):
            return self._store.products.of(picture_ids, where)

    def views(self, product: Product) -> list[Picture]:
        """The main one first."""
        with storage_advice(self._store.folder):
            ids = self._store.products.picture_ids(product.catalogue, product.handle)
            return self._store.pictures.get(ids)
