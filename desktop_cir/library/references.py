"""Copies of pasted and outside pictures, kept so that saved searches outlive their files."""

import shutil
from pathlib import Path

from desktop_cir.library.content import PictureKey, digest_of


class References:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, path: Path) -> PictureKey:
        self._folder.mkdir(exist_ok=True)
        key = PictureKey(digest_of(path))
        if not self.path_of(key):
            draft = shutil.copyfile(path, self._folder / f"draft-{key.digest}")
            draft.replace(self._folder / f"{key.digest}{path.suffix.lower()}")
        return key

    def path_of(self, key: PictureKey) -> Path | None:
        return next(self._folder.glob(f"{key.digest}*"), None)
