"""A file -> upright sRGB pixels, facts about them, and a thumbnail."""

from desktop_cir.media.decoding import Decoded, decode
from desktop_cir.media.formats import READABLE_SUFFIXES, UNSUPPORTED_SUFFIXES
from desktop_cir.media.limits import MAX_FILE_BYTES, MAX_PAGES, MAX_PIXELS, UnreadableError
from desktop_cir.media.thumbnails import THUMBNAIL_SIDE, thumbnail

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_PAGES",
    "MAX_PIXELS",
    "READABLE_SUFFIXES",
    "THUMBNAIL_SIDE",
    "UNSUPPORTED_SUFFIXES",
    "Decoded",
    "UnreadableError",
    "decode",
    "thumbnail",
]
