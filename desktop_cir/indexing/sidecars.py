"""Follow the .xmp files that editors write beside pictures, and change on their own."""

from posixpath import splitext

from desktop_cir import media
from desktop_cir.indexing.walk import Listing
from desktop_cir.library.database import in_short_transactions
from desktop_cir.library.files import Root, Stamp
from desktop_cir.library.store import Store

Sidecars = dict[bytes, tuple[bytes, Stamp]]  # by the path of the picture's file


def pair(listing: Listing) -> Sidecars:
    """darktable and digiKam write IMG_1.NEF.xmp, and Lightroom writes IMG_1.xmp."""
    by_stem = {splitext(path)[0]: (path, stamp) for path, stamp in listing.sidecars.items()}
    return {
        path: sidecar
        for path in (listing.files if by_stem else ())
        if (sidecar := by_stem.get(path) or by_stem.get(splitext(path)[0]))
    }


def read_changed(store: Store, root: Root, sidecars: Sidecars) -> None:
    """Call once the pictures are indexed."""
    known = store.details.sidecars(root) if sidecars else {}
    changed = (path for path in sidecars if path in known and known[path] != sidecars[path][1])
    for some in in_short_transactions(changed, size=200):
        found = {path: media.from_sidecar(root / sidecars[path][0]) for path in some}
        with store.writing():
            for path, metadata in found.items():
                if metadata:
                    store.details.apply_sidecar(root, path, sidecars[path][1], metadata)
