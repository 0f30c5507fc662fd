"""What one file may cost, and the error for a file that cannot be read."""

from desktop_cir.errors import CirError

MAX_FILE_BYTES = 2_000_000_000
MAX_PIXELS = 500_000_000
MAX_PAGES = 200

DAMAGED = "The file is damaged or incomplete."
NO_MEMORY = "There is not enough memory to open the picture."
TOO_MANY_PIXELS = f"The picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels."


class UnreadableError(CirError):
    """A file gives no picture. The message is the reason alone: callers know the path."""


class InaccessibleError(UnreadableError):
    """The system would not deliver the file's bytes, so nothing is known against them."""


def check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"The file is larger than the limit of {MAX_FILE_BYTES // 10**9} GB.")


def check_pixels(width: int, height: int) -> None:
    """Refuse a picture from the size in its header, before any memory is spent on it."""
    if width * height > MAX_PIXELS:
        raise UnreadableError(TOO_MANY_PIXELS)
