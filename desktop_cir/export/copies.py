"""Copy originals into a folder, beside whatever is there."""

import filecmp
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from desktop_cir.export.destination import comparable, drafting, safe_name
from desktop_cir.library.pictures import Picture
from desktop_cir.new_files import remove_abandoned_drafts


def readable_file(picture: Picture) -> Path | None:
    """The disk decides, since a drive may have come or gone after the last scan."""
    readable = (file for file in (picture.path, *picture.copies) if os.access(file, os.R_OK))
    return next(filter(Path.is_file, readable), None)


class Folder:
    def __init__(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        remove_abandoned_drafts(path)
        self._path = path
        self._taken = {comparable(file.name): file for file in path.iterdir()}

    def take_in(self, source: Path, prefix: str) -> tuple[Path, bool]:
        """Where the copy is, and whether it is new: exporting again adds only what is missing."""
        plain = Path(safe_name(prefix + source.stem, source.suffix))
        for number in count(1):
            name = plain.name if number == 1 else f"{plain.stem} ({number}){plain.suffix}"
            if not (other := self._taken.get(comparable(name))):
                break
            if _is_same_content(source, other):
                return other, False
        target = self._path / name
        with drafting(target) as draft:
            shutil.copyfile(source, draft)
            with suppress(OSError):  # Some network shares refuse to set dates.
                status = source.stat()
                os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
        self._taken[comparable(name)] = target
        return target, True


def _is_same_content(one: Path, other: Path) -> bool:
    try:
        return filecmp.cmp(one, other, shallow=False)
    except OSError:
        return False


def prefixes(total: int, numbered: bool) -> Sequence[str]:
    """Numbers of one width, so that a file manager lists the copies in order."""
    width = max(2, len(str(total)))
    return [f"{number:0{width}} " if numbered else "" for number in range(1, total + 1)]
