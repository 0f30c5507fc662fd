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


def _explain(error: BaseException) -> UnreadableError:
    match error:
        case FileNotFoundError():
            return InaccessibleError("The file does not exist.")
        case PermissionError():
            return InaccessibleError("The file is locked, or you have no permission to read it.")
        case MemoryError() | OSError(errno=errno.ENOMEM):
            return UnreadableError(NO_MEMORY)
        # A damaged header can send a reader to an offset that the system calls invalid.
        case OSError(strerror=str(cause)) if error.errno != errno.EINVAL:
            return InaccessibleError(f"The file cannot be read: {cause}.")
        case Image.DecompressionBombError() | Image.DecompressionBombWarning():
            return UnreadableError(TOO_MANY_PIXELS)
        case ImportError():
            return UnreadableError(
                f"The reader for this format is not installed properly: {error}."
            )
    return UnreadableError(DAMAGED)
