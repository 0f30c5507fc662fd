"""Which catalogue a file is. Shops give next week's export a new name, and all shops one name."""

from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path

from desktop_cir.errors import CirError
from desktop_cir.library.comparing import comparable
from desktop_cir.library.groupings import folded
from desktop_cir.library.records import ProductRecord
from desktop_cir.library.store import Store

SAMPLED_PRODUCTS = 200

# A table's products, under the roles that the catalogue of some name remembers.
Reading = Callable[[str], list[ProductRecord]]


def name_for(store: Store, file: Path, chosen: str | None, read_as: Reading) -> str:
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
    for catalogue in sorted(catalogues, key=lambda each: comparable(each.name) != comparable(stem)):
        theirs = store.catalogues.outlines(catalogue.name)
        needed = 1 if comparable(catalogue.name) == comparable(stem) else len(theirs) / 2
        if len(theirs.intersection(_outlines(read_as, catalogue.name))) >= max(1, needed):
            return catalogue.name
    names = (stem if copy == 1 else f"{stem} {copy}" for copy in count(1))
    return next(name for name in names if comparable(name) not in spellings)


def refuse_repeats(store: Store, file: Path, products: list[ProductRecord]) -> None:
    """Before a new catalogue is made unasked: its pictures would go on showing their old prices."""
    sample = products[:: 1 + len(products) // SAMPLED_PRODUCTS]
    sellers: Counter[str] = Counter()
    for product in sample:
        pictures = [picture for name in product.names for picture in name.pictures]
        sellers.update(store.catalogues.selling(product.handle, pictures))
    for name, repeats in sellers.most_common(1):
        if 2 * repeats > len(sample):
            raise CirError(
                f"{file.name} repeats products of the catalogue {name!r}, but may be only part "
                f'of its table. To update it, import the whole table with --name "{name}". '
                "To keep both, give this one another name."
            )


def _outlines(read_as: Reading, catalogue: str) -> list[tuple[str, str, str]]:
    """Two suppliers may both number their products from 1, so titles and pictures count too."""
    try:
        products = read_as(catalogue)
    except CirError:  # Another table's roles need not suit this one.
        return []
    return [
        (product.handle, product.variants[0].title, product.names[0].text if product.names else "")
        for product in products
    ]
