"""Make sure that a picture which a search or a label names can be found again."""

from collections.abc import Callable
from pathlib import Path

from desktop_cir.labelling.tidying import tidy
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.library.content import PictureKey
from desktop_cir.library.store import Store
from desktop_cir.search import sources
from desktop_cir.search.request import Source


def keep(store: Store, source: Source) -> PictureKey:
    """Name a picture by its content, copying it into the library if it lies outside."""
    key = sources.key_of(store, source)
    if isinstance(source, PictureKey) or is_kept(store, key):
        return key
    sources.open_picture(store, source, at_least=1)  # Only pictures are worth keeping.
    return store.references.keep(Path(source))


def is_kept(store: Store, key: PictureKey) -> bool:
    """Whether the library can show the picture, if only from its thumbnail."""
    return bool(store.pictures.id_of(key) or store.references.path_of(key))


def kept_triplet(triplet: Triplet, name: Callable[[Source], PictureKey]) -> Triplet:
    """Tidied after the naming, because two paths may hold one content."""
    return tidy([step.renamed(name) for step in triplet.rounds], name(triplet.target))
