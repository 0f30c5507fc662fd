"""Which catalogue a file is. Shops give next week's export a new name, and all shops one name."""

from itertools import count
from pathlib import Path

from desktop_cir.library.comparing import comparable
from desktop_cir.library.groupings import folded
from desktop_cir.library.records import ProductRecord
from desktop_cir.library.store import Store


def name_for(store: Store, file: Path, chosen: str | None, products: list[ProductRecord]) -> str:
    """An existing catalogue keeps its spelling, by which collections know it."""
    catalogues = store.catalogues.all()
    spellings = {comparable(each.name): each.name for each in catalogues}
    if chosen is not None:
        folded(chosen)  # Refuses what is no name.
        return spellings.get(comparable(chosen), chosen.strip())
    stem = "".join(each if each.isprintable() else "_" for each in file.stem).strip() or "products"
    for catalogue in catalogues:
        if catalogue.source == file:
            return catalogue.name
    # Two suppliers may both number their products from 1, so titles and pictures count too.
    ours = {
        (product.handle, product.variants[0].title, product.names[0].text if product.names else "")
        for product in products
    }
    for catalogue in sorted(catalogues, key=lambda each: comparable(each.name) != comparable(stem)):
        theirs = store.catalogues.outlines(catalogue.name)
        needed = 1 if comparable(catalogue.name) == comparable(stem) else len(theirs) / 2
        if len(ours & theirs) >= max(1, needed):
            return catalogue.name
    names = (stem if copy == 1 else f"{stem} {copy}" for copy in count(1))
    return next(name for name in names if comparable(name) not in spellings)
