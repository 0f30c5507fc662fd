"""`Library.collections`: pictures and products in the user's order, with notes."""

from collections.abc import Sequence

from desktop_cir.curation.entries import product_by_code
from desktop_cir.curation.grouping import Curation
from desktop_cir.curation.naming import Item, Items, members_of
from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import storage_advice
from desktop_cir.library.groupings import GroupingEdit
from desktop_cir.library.members import Member, ProductKey
from desktop_cir.library.products import Product
from desktop_cir.search.request import Request, Round

# Enough to show a taste, and it leaves the user most of MAX_MARKS for the rounds that follow.
MAX_LIKED = 48


class Collections(Curation):
    def product(self, code: str, catalogue: str | None = None) -> Product:
        """The variant with this SKU, handle or barcode, to pass to the other methods."""
        with storage_advice(self._store.folder):
            return product_by_code(self._store, code, catalogue)

    def move(self, name: str, items: Items, before: Item | None = None) -> GroupingEdit:
        """Put members, in the order given, in front of another member or else at the end."""
        with storage_advice(self._store.folder):
            anchor = next(iter(self._members_in(name, before))) if before else None
            return self._groupings.move(name, self._members_in(name, items), anchor)

    def set_note(self, name: str, items: Items, note: str) -> GroupingEdit:
        with storage_advice(self._store.folder):
            return self._groupings.set_note(name, self._members_in(name, items), note)

    def more_for(self, name: str, where: Sequence[str] = (), top: int = Request.top) -> Request:
        """The search for what would fit: it likes members from all along, and excludes them all."""
        keys = [picture.key for picture in self.pictures(name)]
        if not keys:
            raise CirError(f"The collection {name!r} has no pictures to go by. Add some first.")
        count = min(len(keys), MAX_LIKED)
        liked = dict.fromkeys(keys[step * len(keys) // count] for step in range(count))
        outside = f'collection!="{name.strip()}"'
        return Request((Round(like=tuple(liked)),), (*where, outside), top, group=True)

    def _members_in(self, name: str, items: Items) -> list[Member]:
        """Products are listed by their pictures, so one that is no member names its product."""
        members = self._groupings.members(name)

        def meant(item: Member) -> Member:
            if item in members or not isinstance(item, PictureKey):
                return item
            shown = (ProductKey(*each) for each in self._store.products.shown_by(item))
            return next((product for product in shown if product in members), item)

        return [meant(item) for item in self._members(items)]

    def _members(self, items: Items) -> dict[Member, str]:
        return members_of(self._store, items)
