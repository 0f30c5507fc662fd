"""From whatever reading a file raises to a reason that its owner understands."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

from desktop_cir.media.limits import (
    DAMAGED,
    NO_MEMORY,
    TOO_MANY_PIXELS,
    InaccessibleError,
    UnreadableError,
)


@contextmanager
def explained() -> Iterator[None]:
    """Raise any failure of the block as UnreadableError."""
    try:
        yield
    except (UnreadableError, KeyboardInterrupt, SystemExit):
        raise
    # Decoders raise anything at all for a bad file, and a Rust panic is not even an Exception.
    except BaseException as error:
        raise _explain(error) from error


def is_from_system(error: BaseException) -> bool:
    """Pillow raises OSError for damaged content too, but without the system's message."""
    # A damaged header can send a reader to an offset that the system calls invalid.
    return isinstance(error, OSError) and error.strerror is not None and error.errno != errno.EINVAL


def _explain(error: BaseException) -> UnreadableError:
    match error:
        case FileNotFoundError():
            return InaccessibleError("The file does not exist.")
        case PermissionError():
            return InaccessibleError("The file is locked, or you have no permission to read it.")
        case MemoryError() | OSError(errno=errno.ENOMEM):
            return UnreadableError(NO_MEMORY)
        case OSError(strerror=cause) if is_from_system(error):
            return InaccessibleError(f"The file cannot be read: {cause}.")
        case Image.DecompressionBombError() | Image.DecompressionBombWarning():
            return UnreadableError(TOO_MANY_PIXELS)
        case ImportError():
            return UnreadableError(
                f"The reader for this format is not installed properly: {error}."
            )
    return UnreadableError(DAMAGED)
