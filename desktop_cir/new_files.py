"""Write a file that the user named, without replacing one and without leaving half of one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from desktop_cir.errors import CirError


@contextmanager
def new_file(file: Path, mode: str = "xb", **options: Any) -> Iterator[IO[Any]]:
    try:
        stream = file.open(mode, **options)
    except FileExistsError:
        raise CirError(f"{file} already exists. Choose a new name.") from None
    except OSError as error:
        raise CirError(f"Cannot write {file} ({error.strerror}). Choose another.") from None
    try:
        with stream:
            yield stream
    except BaseException:
        file.unlink()
        raise


def check_new(file: Path) -> None:
    """Before long work whose result will go there."""
    with new_file(file):
        pass
    file.unlink()
