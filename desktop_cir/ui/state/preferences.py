"""What the window remembers between runs."""

import os
from pathlib import Path
from typing import Self

from platformdirs import user_config_path, user_data_path
from PySide6.QtCore import QByteArray, QSettings

RECENT_LIBRARIES = 8


class Preferences:
    def __init__(self, config_folder: Path, data_folder: Path) -> None:
        self._file = QSettings(str(config_folder / "window.ini"), QSettings.Format.IniFormat)
        self.sample_library = data_folder / "Sample library"
        self.sample_pictures = data_folder / "Sample pictures"

    @classmethod
    def of_user(cls) -> Self:
        name = "desktop-cir"
        return cls(user_config_path(name, appauthor=False), user_data_path(name, appauthor=False))

    def get[T: (bool, int, str, QByteArray)](self, name: str, default: T) -> T:
        value = self._file.value(name, default, type(default))
        return value if isinstance(value, type(default)) else default

    def set(self, name: str, value: object) -> None:
        self._file.setValue(name, value)
        self._file.sync()

    def recent_libraries(self) -> list[Path]:
        """The latest first."""
        stored = bytes(self.get("libraries", QByteArray()).data())
        return [Path(os.fsdecode(path)) for path in stored.split(b"\0") if path]

    def note_library(self, folder: Path) -> None:
        latest = list(dict.fromkeys([folder, *self.recent_libraries()]))[:RECENT_LIBRARIES]
        # As bytes, because a path need not be text.
        self.set("libraries", QByteArray(b"\0".join(map(bytes, latest))))
