"""The ways in which callers name pictures and products, and the keys that those stand for."""

import os
from collections.abc import Iterable
from pathlib import Path

from desktop_cir.library.content import PictureKey
from desktop_cir.library.members import Member, ProductKey
from desktop_cir.library.products import Product
from desktop_cir.library.store import Store
from desktop_cir.search.sources import pages_at

# A path stands for every page of its file, and a PictureKey for one page.
Item = str | os.PathLike[str] | PictureKey | ProductKey | Product
Items = Item | Iterable[Item]


def members_of(store: Store, items: Items) -> dict[Member, str]:
    """In order and once each, with the SKU through which a product was named, or a blank."""
    if isinstance(items, str | os.PathLike | PictureKey | ProductKey | Product):
        items = [items]
    members: dict[Member, str] = {}
    for item in items:
        if isinstance(item, Product):
            members.setdefault(ProductKey(item.catalogue, item.handle), item.sku)
        elif isinstance(item, PictureKey | ProductKey):
            members.setdefault(item, "")
        else:
            members.update(dict.fromkeys(pages_at(store, Path(item)), ""))
    return members


def picture_keys_of(store: Store, items: Items) -> list[PictureKey]:
    """A product stands for all of its pictures."""
    keys = []
    for member in members_of(store, items):
        if isinstance(member, PictureKey):
            keys.append(member)
        else:
            keys += [each.key for each in store.pictures.get(store.products.picture_ids(*member))]
    return keys
