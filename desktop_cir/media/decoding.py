"""The one path from a file to pixels."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from desktop_cir.media.limits import UnreadableError

READABLE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".png", ".webp", ".gif", ".tif", ".tiff", ".bmp", ".avif"}
)
UNSUPPORTED_SUFFIXES = frozenset({".eps", ".indd", ".mp4", ".mov"})


@dataclass(frozen=True)
class Decoded:
    image: Image.Image
    width: int
    height: int
    format: str
    transparent: bool
    truncated: bool
    pages: int


def decode(path: Path, *, at_least: int | None = None, page: int = 0) -> Decoded:
    """Read a file as upright RGB pixels."""
    try:
        if path.stat().st_size == 0:
            raise UnreadableError("The file is empty.")
        with Image.open(
            path, formats=["JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF"]
        ) as file:
            name = str(file.format).lower()
            image = ImageOps.exif_transpose(file).convert("RGB")
    except UnreadableError:
        raise
    except Exception as error:
        raise UnreadableError("The file is damaged.") from error
    return Decoded(image, image.width, image.height, name, False, False, 1)
