"""Folders as users type them, and paths as they are stored."""

import os
from pathlib import Path

from desktop_cir.errors import CirError
from desktop_cir.library.comparing import composed


def full_path(root: bytes, relative: bytes) -> Path:
    return Path(os.fsdecode(root), os.fsdecode(relative))


def absolute(folder: Path) -> Path:
    # Path's own methods raise on an unknown "~name" and on a loop of links.
    return Path(os.path.realpath(os.path.expanduser(folder)))  # noqa: PTH111


def composed_path(path: Path) -> Path:
    return Path(os.fsdecode(composed(bytes(path))))


def is_same_folder(one: Path, other: Path) -> bool:
    """Many drives take a name in any case or Unicode form."""
    spellings = {str(composed_path(each)).casefold() for each in (one, other)}
    try:
        return len(spellings) == 1 and one.samefile(other)
    except OSError:
        return False


def existing_folder(folder: Path) -> Path:
    if not os.path.isdir(absolute(folder)):  # noqa: PTH112 (Path.is_dir can raise)
        cause = "is a file, not a folder" if os.path.isfile(folder) else "does not exist"  # noqa: PTH113
        raise CirError(f"{folder} {cause}. Give a folder of pictures.")
    return absolute(folder)
