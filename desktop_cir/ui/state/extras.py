"""What the preview pane tells of one card beyond its picture: tags, collections and views."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from desktop_cir.api import Library
from desktop_cir.library.content import PictureKey
from desktop_cir.library.members import Member, ProductKey
from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.ui.state.fetcher import Fetcher
from desktop_cir.ui.state.lane import Lane

Subject = tuple[PictureKey | None, ProductKey | None]


class Extras(NamedTuple):
    tags: Sequence[str] = ()
    collections: Sequence[str] = ()
    views: Sequence[Picture] = ()


def subject(picture: Picture | None, product: Product | None) -> Subject:
    return (
        picture.key if picture else None,
        ProductKey(product.catalogue, product.handle) if product else None,
    )


def extras_fetcher(lane: Lane) -> Fetcher[Subject, Extras]:
    def load(subjects: list[Subject], done: Callable[[Sequence[Extras | None]], None]) -> None:
        lane.run(_read, *subjects[0], then=lambda one: done([one]), failed=lambda _: done([None]))

    return Fetcher(load, batch=1, megabytes=1, bytes_of=lambda extras: 1000 * len(extras.views))


def _read(library: Library, picture: PictureKey | None, product: ProductKey | None) -> Extras:
    members: list[Member] = [each for each in (picture, product) if each]
    collections = {name for each in members for name in library.collections.names_of(each)}
    named = product and Product(*product, "", "", None, None, False, {})
    return Extras(
        library.tags.names_of(picture) if picture else (),
        sorted(collections, key=str.casefold),
        library.catalog.views(named) if named else (),
    )
