"""Cache folders that appear whole or not at all, and that show when they have been damaged."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SEAL = "seal.json"


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """Yield a draft folder that replaces `folder` when the block succeeds. Callers hold a lock."""
    draft = folder.with_name(folder.name + ".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        for file in draft.iterdir():
            # After a power cut, a file that was not flushed can have its stamp but not its bytes.
            with file.open("r+b") as stream:
                os.fsync(stream)
        seal = {file.name: [*_stamp(file), _checksum(file)] for file in draft.iterdir()}
        (draft / SEAL).write_text(json.dumps(seal))
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def is_intact(folder: Path) -> bool:
    """Whether every sealed file is as written. Only files that were touched since are read."""
    try:
        return all(
            _stamp(folder / name) == (size, modified) or _checksum(folder / name) == checksum
            for name, (size, modified, checksum) in json.loads((folder / SEAL).read_text()).items()
        )
    except (OSError, ValueError):
        return False


def _stamp(file: Path) -> tuple[int, int]:
    stat = file.stat()
    return stat.st_size, stat.st_mtime_ns


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 22):
            checksum = zlib.crc32(block, checksum)
    return checksum
