"""From the pictures that a round names to their content and their pixels."""

import io
import os
from functools import lru_cache
from pathlib import Path

from PIL import Image

from desktop_cir import media
from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey, digest_of
from desktop_cir.library.store import Store
from desktop_cir.search.request import Crop, Round, Source

# A crop is cut from the picture at up to this size, which bounds the memory a panorama takes.
MAX_SIDE_FOR_CROPS = 6000


def key_of(store: Store, source: Source) -> PictureKey:
    if isinstance(source, PictureKey):
        return source
    source = Path(source)
    if not os.path.isfile(source):  # noqa: PTH113 (Path.is_file can raise)
        if digest := store.files.digest_at(source):  # Its drive may be unplugged.
            return PictureKey(digest)
        raise CirError(f"There is no picture at {source}. Check the path.")
    try:
        status = source.stat()
        media.check_bytes(status.st_size)
        return PictureKey(_digest(source, status.st_size, status.st_mtime_ns))
    except media.UnreadableError as error:
        raise CirError(f"Cannot use {source}. {error}") from None
    except OSError as error:
        raise CirError(f"Cannot read {source}: {error.strerror}. Check the file.") from None


def pages_at(store: Store, path: Path) -> list[PictureKey]:
    """Every page of a file that the library has."""
    if pages := store.pictures.pages_of(key_of(store, path).digest):
        return list(pages)
    raise CirError(f"{path} is not in the library. Index its folder first.")


def by_content(store: Store, rounds: tuple[Round, ...]) -> tuple[Round, ...]:
    """The rounds with one name for each picture, however its path was written each time."""
    first_names: dict[PictureKey, Source] = {}
    return tuple(
        step.renamed(lambda source: first_names.setdefault(key_of(store, source), source))
        for step in rounds
    )


@lru_cache(maxsize=4096)
def _digest(path: Path, _size: int, _modified_ns: int) -> str:
    return digest_of(path)


def open_picture(
    store: Store, source: Source, at_least: int, *, try_offline: bool = False
) -> media.Decoded:
    """The best pixels at hand: the file, else a kept copy, else the thumbnail.

    A drive that was away at the last scan may be back, but asking it can take long.
    """
    key = key_of(store, source)
    picture = store.pictures.find(key)
    paths = [] if isinstance(source, PictureKey) else [Path(source)]
    if picture and (try_offline or not picture.offline):
        paths += [picture.path, *picture.copies]
    for path in filter(None, [*paths, store.references.path_of(key)]):
        if os.path.isfile(path) and key_of(store, path).digest == key.digest:  # noqa: PTH113
            try:
                return media.decode(path, at_least=at_least, page=key.page)
            except media.UnreadableError as error:
                raise CirError(f"Cannot use {path}. {error}") from None
    if stored := store.pictures.stored_preview(key):
        facts, thumbnail = stored
        return media.Decoded(Image.open(io.BytesIO(thumbnail)).convert("RGB"), **vars(facts))
    raise CirError("A picture in this search is no longer in the library. Start a new search.")


def open_part(store: Store, source: Source, crop: Crop | None, at_least: int) -> Image.Image:
    whole = open_picture(store, source, at_least)
    if not crop:
        return whole.image
    left, top = max(0, crop.x), max(0, crop.y)
    right, bottom = min(whole.width, crop.x + crop.width), min(whole.height, crop.y + crop.height)
    if right <= left or bottom <= top:
        raise CirError(
            f"The crop lies outside the picture, which is {whole.width} x {whole.height} pixels."
        )
    zoom = max(whole.width / (right - left), whole.height / (bottom - top))
    image = open_picture(store, source, min(round(at_least * zoom), MAX_SIDE_FOR_CROPS)).image
    across, down = image.width / whole.width, image.height / whole.height
    x, y = min(int(left * across), image.width - 1), min(int(top * down), image.height - 1)
    return image.crop((x, y, max(x + 1, round(right * across)), max(y + 1, round(bottom * down))))
