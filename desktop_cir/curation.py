"""The API's tags and collections: `Library.tags` and `Library.collections`."""

import os
from collections.abc import Iterable
from pathlib import Path

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import storage_advice
from desktop_cir.library.groupings import Grouping, Groupings
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store
from desktop_cir.search import sources

Member = str | os.PathLike[str] | PictureKey


class Curation:
    """A path stands for every page of its file, and a PictureKey for one page."""

    def __init__(self, store: Store, groupings: Groupings) -> None:
        self._store, self._groupings = store, groupings

    def all(self) -> list[Grouping]:
        with storage_advice(self._store.folder):
            return self._groupings.all()

    def pictures(self, name: str) -> list[Picture]:
        """In the order of adding. Members whose files have all gone are left out."""
        with storage_advice(self._store.folder):
            ids = map(self._store.pictures.id_of, self._groupings.members(name))
            return self._store.pictures.get(filter(None, ids))

    def names_of(self, key: PictureKey) -> list[str]:
        with storage_advice(self._store.folder):
            return self._groupings.names_of(key)

    def add(self, name: str, members: Iterable[Member]) -> int:
        """Create the name if need be, and return how many pictures are new to it."""
        with storage_advice(self._store.folder):
            return self._groupings.add(name, self._keys(members)).count

    def remove(self, name: str, members: Iterable[Member]) -> int:
        with storage_advice(self._store.folder):
            return self._groupings.remove(name, self._keys(members)).count

    def delete(self, name: str) -> None:
        """Remove the name itself. Its pictures stay in the library."""
        with storage_advice(self._store.folder):
            self._groupings.delete(name)

    def _keys(self, members: Iterable[Member]) -> list[PictureKey]:
        several = [members] if isinstance(members, str | os.PathLike | PictureKey) else members
        return [key for member in several for key in self._pages(member)]

    def _pages(self, member: Member) -> list[PictureKey]:
        if isinstance(member, PictureKey):
            return [member]
        digest = sources.key_of(self._store, Path(member)).digest
        if pages := self._store.pictures.pages_of(digest):
            return list(pages)
        raise CirError(f"{member} is not in the library. Index its folder first.")
