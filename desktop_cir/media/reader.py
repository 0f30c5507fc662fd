"""What every reader is given, and what it hands back."""

from dataclasses import dataclass
from typing import BinaryIO

from PIL import Image

from desktop_cir.media.metadata import NO_METADATA, Metadata
from desktop_cir.media.thumbnails import THUMBNAIL_SIDE

# Keeps a long strip from costing hundreds of megabytes for the sake of its short side.
LONGEST_REDUCED_SIDE = 16_384


@dataclass(frozen=True)
class Request:
    """An open file, and how much of it is wanted."""

    stream: BinaryIO
    head: bytes  # the first bytes, which tell the format
    suffix: str  # lower case; only a hint
    at_least: int | None
    page: int

    def scale(self, size: tuple[float, float]) -> float:
        """The smallest scale at which a picture of this size serves the request."""
        if self.at_least is None:
            return 1
        wanted = max(self.at_least / min(size), THUMBNAIL_SIDE / max(size))
        return min(wanted, max(LONGEST_REDUCED_SIDE, self.at_least) / max(size))

    def reduction(self, size: tuple[int, int]) -> int:
        """The largest whole number by which pixels of this size may be divided."""
        return max(1, int(1 / self.scale(size)))


@dataclass(frozen=True)
class Raster:
    """Pixels as stored, in any Pillow mode, with what it takes to show them properly."""

    image: Image.Image
    size: tuple[int, int]  # of the original, lying the same way as `image`
    orientation: int = 1  # the EXIF orientation that is still to be applied
    profile: bytes | None = None
    truncated: bool = False
    pages: int = 1
    metadata: Metadata = NO_METADATA


def whole_pixels(size: tuple[float, float], scale: float = 1) -> tuple[int, int]:
    """Scale a size and round it, never down to nothing."""
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
