"""Members as they are shown and exported, with their pictures and their products."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from desktop_cir.errors import CirError
from desktop_cir.library.comparing import comparable
from desktop_cir.library.content import PictureKey
from desktop_cir.library.members import Member, Place, ProductKey
from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.library.store import Store


@dataclass(frozen=True)
class Entry:
    member: Member  # what to pass to `move`, `remove` and `set_note`
    pictures: tuple[Picture, ...]  # one picture, or a product's views, which may be none
    product: Product | None = None  # also for a picture, if it shows one
    note: str = ""

    @property
    def picture(self) -> Picture | None:
        return self.pictures[0] if self.pictures else None


def of_pictures(store: Store, ids: Iterable[int], where: Sequence[str] = ()) -> list[Entry]:
    pictures = store.pictures.get(ids, where)
    products = store.products.of([picture.id for picture in pictures], where)
    return [Entry(picture.key, (picture,), products.get(picture.id)) for picture in pictures]


def with_views(store: Store, entry: Entry) -> Entry:
    """Its own picture stays first."""
    if not (product := entry.product):
        return entry
    views = store.pictures.get(store.products.picture_ids(product.catalogue, product.handle))
    own = {picture.id for picture in entry.pictures}
    return replace(entry, pictures=(*entry.pictures, *(v for v in views if v.id not in own)))


def of_members(store: Store, places: Mapping[Member, Place]) -> list[Entry]:
    """Pictures that no file holds are left out. Products never are."""
    ids = (store.pictures.id_of(member) for member in places if isinstance(member, PictureKey))
    shown = {entry.member: entry for entry in of_pictures(store, filter(None, ids))}
    entries = []
    for member, place in places.items():
        if isinstance(member, ProductKey):
            entries.append(_of_product(store, member, place))
        elif entry := shown.get(member):
            entries.append(Entry(member, entry.pictures, entry.product, place.note))
    return entries


def product_by_code(store: Store, code: str, catalogue: str | None = None) -> Product:
    found = [
        product
        for product in _variants(store, code).values()
        if not catalogue or comparable(catalogue) == comparable(product.catalogue)
    ]
    found = [product for product in found if not product.discontinued] or found
    if not found:
        raise CirError(f"No product has the SKU, handle or barcode {code!r}. Check the catalogue.")
    if len(catalogues := {product.catalogue for product in found}) > 1:
        raise CirError(f"{code!r} is in {' and '.join(sorted(catalogues))}. Name the catalogue.")
    return min(found, key=lambda product: comparable(product.sku) != comparable(code))


def _variants(store: Store, code: str) -> dict[int, Product]:
    rows = store.db.execute("SELECT variant_id FROM codes WHERE code = ?", [comparable(code)])
    return dict(sorted(store.products.through(variant for (variant,) in rows).items()))


def _of_product(store: Store, key: ProductKey, place: Place) -> Entry:
    views, product = store.products.picture_ids(*key), store.products.find(*key)
    for variant, chosen in _variants(store, place.sku).items() if place.sku else ():
        if (chosen.catalogue, chosen.handle, chosen.sku) == (*key, place.sku):
            query = "SELECT picture_id FROM links WHERE variant_id = ? ORDER BY NOT own, position"
            first = [picture_id for (picture_id,) in store.db.execute(query, [variant])]
            views, product = list(dict.fromkeys([*first, *views])), chosen
            break
    # If its catalogue has been removed, the member's own name is all that is known.
    product = product or Product(*key, place.sku, key.handle, None, None, True, {})
    return Entry(key, tuple(store.pictures.get(views)), product, place.note)
