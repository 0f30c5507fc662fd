"""Write a file that the user named, without replacing one and without leaving half of one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from desktop_cir.errors import CirError

# The writer's process id in eight digits, and four at random. Indexing skips dotted names.
DRAFTS = f".{'[0-9a-f]' * 12}.part"


@contextmanager
def new_file(file: Path, mode: str = "wb", **options: Any) -> Iterator[IO[Any]]:
    check_new(file)
    remove_abandoned_drafts(file.parent)
    with draft_of(file) as draft, draft.open(mode, **options) as stream:
        yield stream


def check_new(file: Path) -> None:
    """Before long work whose result will go there."""
    try:
        file.touch(exist_ok=False)
        file.unlink()
    except FileExistsError:
        raise CirError(f"{file} already exists. Choose a new name.") from None
    except OSError as error:
        raise CirError(f"Cannot write {file} ({error.strerror}). Choose another.") from None


@contextmanager
def draft_of(file: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """A path to write to, which becomes `file` if all goes well."""
    draft = file.with_name(f".{os.getpid():08x}{secrets.token_hex(2)}.part")
    draft.touch(exist_ok=False)
    try:
        yield draft
        if not overwrite:
            # Renaming would replace a file that came meanwhile, and exFAT has no hard links.
            file.touch(exist_ok=False)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    """A writer that is killed cannot take away its own."""
    for draft in folder.glob(DRAFTS):
        import psutil  # Rarely needed, and every command would wait for it.

        with suppress(OSError, OverflowError):
            if not psutil.pid_exists(int(draft.name[1:9], 16)):
                draft.unlink()
