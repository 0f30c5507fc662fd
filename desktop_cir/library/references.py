"""Copies of pasted and outside pictures, kept so that saved searches outlive their files."""

import secrets
import shutil
from collections.abc import Container
from pathlib import Path

from desktop_cir.library.content import PictureKey, digest_of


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
                draft.replace(self._folder / f"{key.digest}{path.suffix.lower()}")
            finally:
                draft.unlink(missing_ok=True)
        return key

    def path_of(self, key: PictureKey) -> Path | None:
        return next(self._folder.glob(f"{key.digest}*"), None)

    def all(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9a-f]" * 64 + "*"))

    def drop_all_but(self, digests: Container[str]) -> None:
        for file in list(self._folder.glob("*")):
            if file.stem not in digests:
                file.unlink(missing_ok=True)
