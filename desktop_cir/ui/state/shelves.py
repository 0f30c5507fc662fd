"""What is shown without a search. These jobs may run in a child process, so no Qt here."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from desktop_cir.api import Library
from desktop_cir.arrays import Ids
from desktop_cir.curation import Entry
from desktop_cir.library.products import Product
from desktop_cir.ui.state.view import View

# Finding a product's main photo takes a query, so later ones show their first indexed instead.
MOST_COVERS_SOUGHT = 5000


@dataclass(frozen=True)
class Shelf:
    """A card for each product, and for each picture that shows none."""

    ids: Ids = field(default_factory=lambda: np.empty(0, np.int64))
    stacks: dict[int, tuple[int, ...]] = field(default_factory=dict)  # a product's other views
    has_products: bool = False

    def cards(self, open_stacks: Collection[int]) -> Ids:
        ids = self.ids
        for top in open_stacks:
            if top in self.stacks:
                ids = np.insert(ids, int(np.flatnonzero(ids == top)[0]) + 1, self.stacks[top])
        return ids


def browse(library: Library, view: View) -> Shelf:
    ids = library.browse(view.where, view.sort or None)
    owners = library.catalog.owners(ids, view.where)
    if not owners.any():
        return Shelf(ids)
    is_view = (owners > 0) & (np.bincount(owners)[owners] > 1)
    groups: dict[int, list[int]] = {}
    places = []  # of each group's first picture
    views = np.flatnonzero(is_view)
    for place, owner, each in np.c_[views, owners[views], ids[views]].tolist():
        if owner not in groups:
            places.append(place)
        groups.setdefault(owner, []).append(each)
    sought = list(groups.values())[:MOST_COVERS_SOUGHT]
    products = library.catalog.of([each for group in sought for each in group], view.where)
    for group in sought:
        if products.keys() >= set(group):  # An import may have come in between.
            _put_cover_first(library, group, products, view)
    ids[places], is_view[places] = [group[0] for group in groups.values()], False
    stacks = {group[0]: tuple(group[1:]) for group in groups.values()}
    return Shelf(ids[~is_view], stacks, has_products=True)


def _put_cover_first(
    library: Library, group: list[int], products: dict[int, Product], view: View
) -> None:
    first = products[group[0]]
    places = {each.id: at for at, each in enumerate(library.catalog.views(first))}
    # A variant's own photo shows that variant with or without filters, unlike a shared one.
    unfiltered = library.catalog.of(group) if view.filters else products
    group.sort(
        key=lambda each: (
            view.sort.endswith("price") and products[each].price != first.price,
            unfiltered.get(each) != products[each],
            places.get(each, len(places)),
        )
    )


def members(library: Library, view: View) -> list[Entry]:
    """A collection's. Those that have no picture are listed too, unless there are filters."""
    assert view.collection
    entries = library.collections.entries(view.collection)
    if not view.filters and not view.sort:
        return entries
    ids = library.browse(view.where, view.sort or None).tolist()
    places = {each: at for at, each in enumerate(ids)}

    def place(entry: Entry) -> int:
        # Only the picture on its card counts, since the others may show other variants.
        return places.get(entry.picture.id, len(ids)) if entry.picture else len(ids)

    if view.filters:
        entries = [entry for entry in entries if place(entry) < len(ids)]
    return sorted(entries, key=place) if view.sort else entries
