"""What a decoding process makes of one file."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from desktop_cir import media
from desktop_cir.arrays import Pixels
from desktop_cir.encoders.model import Preprocessing
from desktop_cir.library.content import Facts, PictureKey, digest_of


@dataclass(frozen=True)
class Page:
    number: int
    facts: Facts
    thumbnail: bytes
    pixels: Pixels


def read_pages(path: Path, preprocessing: Preprocessing) -> list[Page]:
    pages = [_read_page(path, 0, preprocessing)]
    for number in range(1, pages[0].facts.pages):
        with contextlib.suppress(media.UnreadableError):  # One bad page does not cost the rest.
            pages.append(_read_page(path, number, preprocessing))
    return pages


def read_pixels(path: Path, key: PictureKey, preprocessing: Preprocessing) -> Pixels:
    with contextlib.suppress(OSError):
        if digest_of(path) == key.digest:
            return _read_page(path, key.page, preprocessing).pixels
    raise media.UnreadableError("The file has changed.")


def _read_page(path: Path, number: int, preprocessing: Preprocessing) -> Page:
    found = media.decode(path, at_least=preprocessing.decode_side, page=number)
    facts = Facts(
        found.width, found.height, found.format, found.transparent, found.truncated, found.pages
    )
    return Page(number, facts, media.thumbnail(found.image), preprocessing(found.image))
