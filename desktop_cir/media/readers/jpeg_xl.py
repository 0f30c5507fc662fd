"""JPEG XL, through pillow-jxl-plugin, which only the `jxl` extra installs."""

from dataclasses import replace
from importlib.util import find_spec

from desktop_cir.media.limits import UnreadableError, check_pixels
from desktop_cir.media.reader import Raster, Request
from desktop_cir.media.readers.boxes import boxes
from desktop_cir.media.readers.common import open_as, raster_of

INSTALLED = find_spec("pillow_jxl") is not None

_CODESTREAM = b"\xff\x0a"
SIGNATURES = (_CODESTREAM, b"\0\0\0\x0cJXL ")

_ASPECT_RATIOS = (None, 1, 12 / 10, 4 / 3, 3 / 2, 16 / 9, 5 / 4, 2)


def read(request: Request) -> Raster:
    if not INSTALLED:
        raise UnreadableError("JPEG XL needs an extra: pip install pillow-jxl-plugin.")
    import pillow_jxl  # noqa: F401 (importing registers the format)

    # The plugin decodes while it opens, which is too late to refuse.
    check_pixels(*_stated_size(_codestream_head(request)))
    image = open_as(request.stream, "JXL")
    image.load()
    # libjxl applies the orientation, except to a recompressed JPEG, which it restores as it was.
    raster = raster_of(image)
    return raster if getattr(image, "jpeg", False) else replace(raster, orientation=1)


def _codestream_head(request: Request) -> bytes:
    for kind in () if request.head.startswith(_CODESTREAM) else boxes(request.stream):
        if kind in (b"jxlc", b"jxlp"):
            part_number_bytes = 4 if kind == b"jxlp" else 0
            return request.stream.read(16)[part_number_bytes:]
    return request.head


def _stated_size(codestream: bytes) -> tuple[int, int]:
    """Read the SizeHeader that follows the signature (ISO/IEC 18181-1)."""
    bits = int.from_bytes(codestream[2:12], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side(in_eighths: int) -> int:
        return 8 * (take(5) + 1) if in_eighths else take((9, 13, 18, 30)[take(2)]) + 1

    in_eighths = take(1)
    height = side(in_eighths)
    ratio = _ASPECT_RATIOS[take(3)]
    return (int(height * ratio) if ratio else side(in_eighths)), height
