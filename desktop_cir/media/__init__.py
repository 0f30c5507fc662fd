"""A file -> upright sRGB pixels, facts about them, and a thumbnail."""

from desktop_cir.media.decoding import Decoded, decode
from desktop_cir.media.formats import READABLE_SUFFIXES, UNSUPPORTED_SUFFIXES
from desktop_cir.media.limits import (
    MAX_FILE_BYTES,
    MAX_PAGES,
    MAX_PIXELS,
    NO_MEMORY,
    InaccessibleError,
    UnreadableError,
    check_bytes,
)
from desktop_cir.media.metadata import SIDECAR_SUFFIX, Metadata, from_sidecar
from desktop_cir.media.reasons import explained
from desktop_cir.media.thumbnails import THUMBNAIL_SIDE, thumbnail

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_PAGES",
    "MAX_PIXELS",
    "NO_MEMORY",
    "READABLE_SUFFIXES",
    "SIDECAR_SUFFIX",
    "THUMBNAIL_SIDE",
    "UNSUPPORTED_SUFFIXES",
    "Decoded",
    "InaccessibleError",
    "Metadata",
    "UnreadableError",
    "check_bytes",
    "decode",
    "explained",
    "from_sidecar",
    "thumbnail",
]
