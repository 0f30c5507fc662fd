"""PNG, through Pillow, which is stricter about damaged metadata than viewers are."""

import zlib
from dataclasses import replace
from io import BytesIO

from PIL import PngImagePlugin, UnidentifiedImageError

from desktop_cir.media.reader import Raster, Request
from desktop_cir.media.readers.common import read_rows

SIGNATURE = b"\x89PNG\r\n\x1a\n"

# Photoshop can leave megabytes of editing history in one chunk.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY


def read(request: Request) -> Raster:
    try:
        return read_rows("PNG", request)
    except UnidentifiedImageError:
        request.stream.seek(0)
        mended = _without_damaged_metadata(request.stream.read())
        return read_rows("PNG", replace(request, stream=BytesIO(mended)))


def _without_damaged_metadata(content: bytes) -> bytes:
    kept = [SIGNATURE]
    start = len(SIGNATURE)
    while start < len(content):
        end = start + 12 + int.from_bytes(content[start : start + 4])
        chunk = content[start:end]
        optional = chunk[4:5].islower()
        if not optional or zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:]):
            kept.append(chunk)
        start = end
    return b"".join(kept)
