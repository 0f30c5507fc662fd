"""The selected cards as a value, which a lane can turn into pictures and products."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from desktop_cir.api import Library
from desktop_cir.curation import Entry
from desktop_cir.curation.naming import Item
from desktop_cir.library.content import PictureKey
from desktop_cir.library.members import Member, ProductKey


@dataclass(frozen=True)
class Selection:
    ids: Sequence[int]  # of the cards
    where: Sequence[str] = ()  # chooses among a product's variants
    entries: Mapping[int, Entry] = field(default_factory=dict)  # for a collection's cards
    views: frozenset[int] = frozenset()  # cards from inside a stack, which are only pictures

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def members(self) -> list[Member]:
        return [self.entries[each].member for each in self.ids if each in self.entries]

    @property
    def picture_ids(self) -> list[int]:
        if not self.entries:
            return list(self.ids)
        pictures = (self.entries[each].picture for each in self.ids)
        return [picture.id for picture in pictures if picture]

    @property
    def only_pictures(self) -> frozenset[int]:
        """The ids of pictures that stand for themselves, even if they show a product."""
        collected = (each for each in self.entries.values() if isinstance(each.member, PictureKey))
        return self.views | {each.picture.id for each in collected if each.picture}

    def keys(self, library: Library) -> list[PictureKey]:
        """The picture on each card."""
        return [picture.key for picture in library.pictures(self.picture_ids)]

    def items(self, library: Library) -> list[Item]:
        """What each card stands for, which is a product where it shows one."""
        if self.entries:
            return [_item(self.entries[each]) for each in self.ids]
        products = library.catalog.of(set(self.ids) - self.views, self.where)
        return [products.get(each.id, each.key) for each in library.pictures(self.ids)]


def _item(entry: Entry) -> Item:
    return entry.product if entry.product and isinstance(entry.member, ProductKey) else entry.member
