"""Copies of pasted and outside pictures, kept so that searches and labels outlive their files."""

import os
import secrets
import shutil
from collections.abc import Container
from functools import cached_property
from pathlib import Path

from desktop_cir import media
from desktop_cir.library.content import PictureKey, digest_of

# Trying each of these is quick, where listing the copies of an imported data set is not.
SUFFIXES = ("", *sorted(media.READABLE_SUFFIXES))


class References:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, path: Path) -> PictureKey:
        self._folder.mkdir(exist_ok=True)
        key = PictureKey(digest_of(path))
        if not self.path_of(key):
            draft = self._folder / f"draft-{secrets.token_hex(8)}"
            try:
                shutil.copyfile(path, draft)
                suffix = path.suffix.lower() if path.suffix.lower() in SUFFIXES else ""
                draft.replace(self._folder / f"{key.digest}{suffix}")
            finally:
                draft.unlink(missing_ok=True)
        return key

    def path_of(self, key: PictureKey) -> Path | None:
        stem = os.fspath(self._folder / key.digest)
        paths = (stem + suffix for suffix in self._suffixes)
        return next((Path(path) for path in paths if os.access(path, os.F_OK)), None)

    def all(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9a-f]" * 64 + "*"))

    def drop_all_but(self, digests: Container[str]) -> None:
        for file in list(self._folder.glob("*")):
            if file.stem not in digests:
                file.unlink(missing_ok=True)

    @cached_property
    def _suffixes(self) -> list[str]:
        """Those in use come first. Copies that an earlier release kept can have any."""
        in_use = (file.suffix for file in self.all())
        return list(dict.fromkeys((*in_use, ".jpg", ".png", *SUFFIXES)))
