"""Safe names for exported files, and writing them whole or not at all."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop_cir.errors import CirError
from desktop_cir.new_files import draft_of

MAX_STEM_BYTES = 200  # of the 255 that disks allow; the rest is for numbers and the suffix


class AlreadyExistsError(CirError):
    """An interface may ask, and try again with `overwrite`."""


def as_text(value: object) -> str:
    """File names need not be Unicode, but every exported format must be."""
    return str(value).encode(errors="replace").decode()


def safe_name(stem: str, suffix: str = "") -> str:
    """One visible file name that Windows, macOS and Linux all accept."""
    from pathvalidate import sanitize_filename

    stem = as_text(stem).encode()[:MAX_STEM_BYTES].decode(errors="ignore").strip(". ")
    name = sanitize_filename((stem or "Untitled") + as_text(suffix), "_", fs_encoding="utf-8")
    return name if name.strip(". ") == name != "" else f"_{name.strip('. ')}"


def comparable(name: str) -> str:
    """Names that some disks cannot tell apart give the same text."""
    return unicodedata.normalize("NFD", name).casefold()


def require_free(file: Path) -> None:
    if os.path.lexists(file):
        raise AlreadyExistsError(f"{file} already exists. Choose another name, or overwrite it.")


@contextmanager
def drafting(file: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """`draft_of`, with a failure as a message."""
    try:
        with draft_of(file, overwrite=overwrite) as draft:
            yield draft
    except OSError as error:
        raise CirError(
            f"Cannot write {file}: {error.strerror or error}. "
            "Check that the folder exists, is writable and has room."
        ) from error
