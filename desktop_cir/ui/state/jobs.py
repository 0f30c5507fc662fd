"""Jobs for child processes, which import this module and so must not get Qt with it."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image

from desktop_cir import sample
from desktop_cir.api import Library
from desktop_cir.encoders.device import Device, choose_device
from desktop_cir.errors import CirError
from desktop_cir.indexing.ignoring import IgnoreRules
from desktop_cir.indexing.pipeline import Encoding
from desktop_cir.indexing.priority import lower_priority
from desktop_cir.library.content import PictureKey
from desktop_cir.progress import Listener, Progress
from desktop_cir.sample.writing import CATALOGUE_NAME
from desktop_cir.search.request import Source

# A picture as it is dropped or pasted: named, as the bytes of a file, or as bare pixels.
Offered = Source | bytes | Image.Image

_library_at = cache(Library)


def with_library[T](folder: Path, job: Callable[..., T], *args: object, **options: object) -> T:
    return job(_library_at(folder), *args, **options)


def ready() -> None:
    """Returns once a process has imported what jobs need."""


def become_indexer(_: Library, device: str) -> Device:
    lower_priority()
    return choose_device(device)


def watch(
    library: Library, model: str | None, encoding: Encoding, retry: bool, listener: Listener
) -> None:
    library.watch(model=model, retry=retry, listener=listener, **vars(encoding))


def draw_sample(library: Library, folder: Path, listener: Listener) -> None:
    def report(done: int, total: int) -> None:
        listener(Progress("scan", "Drawing", done, total))

    sample.write_sample(folder, progress=report)
    # Its pictures are matched when they have been indexed.
    library.catalog.import_file(folder / CATALOGUE_NAME, name="Sample", match_column="image")
    library.add_folders([folder])


def keep_all(library: Library, pictures: Sequence[Offered]) -> list[PictureKey]:
    return [_keep(library, picture) for picture in pictures]


def _keep(library: Library, picture: Offered) -> PictureKey:
    if isinstance(picture, Path | PictureKey):
        return library.keep(picture)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "pasted")  # Readers go by content, so it needs no suffix.
        if isinstance(picture, bytes):
            file.write_bytes(picture)
        else:
            picture.save(file, "PNG", compress_level=3)
        try:
            return library.keep(file)
        except CirError as error:
            raise CirError(str(error).replace(str(file), "that picture")) from None


@dataclass(frozen=True)
class Pixels:
    bgra: bytes
    size: tuple[int, int]
    original_size: tuple[int, int]


def preview(library: Library, key: PictureKey, side: int) -> Pixels:
    """The picture, no larger than `side` either way."""
    known = library.find(key)
    # `at_least` bounds the short side, and a panorama's would make the long one enormous.
    sides = (known.facts.width, known.facts.height) if known else (1, 1)
    decoded = library.open_picture(key, max(1, side * min(sides) // max(sides)))
    image = decoded.image
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    return pixels_of(image, (decoded.width, decoded.height))


def draw_products(_: Library, titles: list[str], side: int) -> list[Pixels]:
    products = {product.title: product for product in sample.products()}
    return [pixels_of(sample.draw(products[title], side), (side, side)) for title in titles]


def pixels_of(image: Image.Image, original_size: tuple[int, int]) -> Pixels:
    return Pixels(image.convert("RGBA").tobytes("raw", "BGRA"), image.size, original_size)


def subfolders(library: Library, folder: Path) -> list[Path]:
    rules = IgnoreRules(library.ignore_patterns())
    try:
        with os.scandir(folder) as entries:
            found = [Path(each) for each in entries if each.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    wanted = (path for path in found if not rules.match(path.as_posix()))
    return sorted(wanted, key=lambda path: path.name.casefold())
