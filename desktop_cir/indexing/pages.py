"""What a decoding process makes of one file."""

from dataclasses import dataclass
from pathlib import Path

from desktop_cir import media
from desktop_cir.arrays import Pixels
from desktop_cir.encoders.model import Preprocessing
from desktop_cir.library.content import Facts, PictureKey, digest_of
from desktop_cir.media.palette import Lab, prominent_colours


@dataclass(frozen=True)
class Page:
    number: int
    facts: Facts
    thumbnail: bytes
    pixels: Pixels
    metadata: media.Metadata
    colours: tuple[Lab, ...]


def ready() -> None:
    """Returns in a process that is able to decode."""


def read_pages(path: Path, preprocessing: Preprocessing) -> list[Page]:
    pages = [_read_page(path, 0, preprocessing)]
    for number in range(1, pages[0].facts.pages):
        try:
            pages.append(_read_page(path, number, preprocessing))
        except media.UnreadableError as error:
            # One bad page does not cost the rest, but one that may read later must not be lost.
            if isinstance(error, media.InaccessibleError) or str(error) == media.NO_MEMORY:
                raise
    return pages


def read_pixels(path: Path, key: PictureKey, preprocessing: Preprocessing) -> Pixels:
    with media.explained():
        if digest_of(path) != key.digest:
            raise media.UnreadableError("The file has changed.")
    return _read_page(path, key.page, preprocessing).pixels


def _read_page(path: Path, number: int, preprocessing: Preprocessing) -> Page:
    found = media.decode(path, at_least=preprocessing.decode_side, page=number)
    facts = Facts(
        found.width, found.height, found.format, found.transparent, found.truncated, found.pages
    )
    with media.explained():
        return Page(
            number,
            facts,
            media.thumbnail(found.image),
            preprocessing(found.image),
            found.metadata,
            prominent_colours(found.image),
        )
