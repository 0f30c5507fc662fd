"""Trained versions: a sealed folder of parts each, and which of them searches use."""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from desktop_cir import sealed
from desktop_cir.encoders import store as models
from desktop_cir.encoders.model import Model, extension_in
from desktop_cir.errors import CirError
from desktop_cir.library.database import Settings
from desktop_cir.library.spaces import Space
from desktop_cir.progress import Listener, ignore

FORMAT = 2
MANIFEST, RANKER = "version.json", "ranker.safetensors"
UNTRAINED = 0


@dataclass(frozen=True)
class Version:
    number: int
    folder: Path
    method: str
    created: float  # seconds since 1970
    base: str  # the fingerprint of the model that it was trained on
    base_source: str
    space: str  # that of the vectors it ranks: `base`, unless it tuned the encoders
    report: dict[str, Any]  # as `trainer.Report.to_json` wrote it

    @property
    def extension(self) -> Path | None:
        return extension_in(self.folder)

    def parts(self) -> list[Path]:
        return sorted(
            set(self.folder.iterdir()) - {self.folder / MANIFEST, self.folder / sealed.SEAL}
        )

    def manifest_to_share(self) -> str:
        """Without the example searches, and without the path of a model's folder."""
        fields = json.loads((self.folder / MANIFEST).read_bytes())
        fields["report"] |= {"examples": [], "skipped": []}
        if Path(self.base_source).is_absolute():
            fields["base_source"] = Path(self.base_source).name
        return json.dumps(fields)


class Versions:
    """Each space has its own active version, so one serves while another's vectors are made."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder, self._settings = folder, settings
        self.work_folder = folder / "work"  # what the trainer can make again

    def trainer_lock(self) -> FileLock:
        return FileLock(self.folder.with_name("trainer.lock"))

    def all(self) -> list[Version]:
        """Newest first."""
        found = (self.find(number) for number in sorted(self._numbers(), reverse=True))
        return [version for version in found if version]

    def find(self, number: int) -> Version | None:
        folder = self.folder / str(number)
        return read_version(folder, number) if sealed.is_intact(folder) else None

    def active_number(self, space: Space) -> int:
        return int(self._settings.get("active_versions", {}).get(space.fingerprint, UNTRAINED))

    def active(self, space: Space) -> Version | None:
        number = self.active_number(space)
        if number == UNTRAINED or (version := self.find(number)):
            return version if number else None
        raise CirError(
            f"Trained version {number} is missing or damaged. Train or import it again, "
            "or switch to another version (0 is the untrained one)."
        )

    def model_of(self, space: Space, listener: Listener = ignore) -> Model:
        """The model that makes a space's vectors. A tuned one is put together from its version."""
        if model := models.installed(space.fingerprint):
            return model
        tuned = (each.extension for each in self.all() if each.space == space.fingerprint)
        return models.require(space.fingerprint, space.source, listener, next(tuned, None))

    def original_of(self, space: Space, listener: Listener = ignore) -> Model:
        """That model, as it was before any tuning."""
        return models.require(self.base_of(space), space.source, listener)

    def base_of(self, space: Space) -> str:
        return str(self._settings.get("tuned_from", {}).get(space.fingerprint, space.fingerprint))

    def activate(self, fingerprint: str, number: int) -> None:
        active = self._settings.get("active_versions", {})
        self._settings.set("active_versions", {**active, fingerprint: number})

    def add(self, parts: Path) -> Version:
        """Copy in a folder that holds a manifest and its parts."""
        with self._next() as (number, draft):
            for file in parts.iterdir():
                shutil.copyfile(file, draft / file.name)
        version = read_version(self.folder / str(number), number)
        # Also in the database, so that the way back outlasts damage to the version.
        bases = self._settings.get("tuned_from", {})
        self._settings.set("tuned_from", {**bases, version.space: version.base})
        return version

    def delete(self, number: int) -> None:
        folder = self.folder / str(number)
        # The empty folder stays, so that the number never comes to mean another version.
        (folder / sealed.SEAL).unlink(missing_ok=True)
        for file in list(folder.glob("*")):
            file.unlink()

    @contextmanager
    def _next(self) -> Iterator[tuple[int, Path]]:
        with FileLock(self.folder / "adding.lock"):
            number = max(self._numbers(), default=UNTRAINED) + 1
            with sealed.building(self.folder / str(number)) as draft:
                yield number, draft

    def _numbers(self) -> list[int]:
        return [int(each.name) for each in self.folder.glob("*") if each.name.isdecimal()]


def write_manifest(
    parts: Path, method: str, base: str, base_source: str, space: str, report: dict[str, Any]
) -> None:
    fields = {"format": FORMAT, "method": method, "created": time.time()}
    fields |= {"base": base, "base_source": base_source, "space": space, "report": report}
    (parts / MANIFEST).write_text(json.dumps(fields))


def read_version(folder: Path, number: int) -> Version:
    fields = json.loads((folder / MANIFEST).read_bytes())
    if fields.pop("format") > FORMAT:
        raise CirError("That trained version comes from a newer release. Update Desktop CIR.")
    return Version(number, folder, **fields)
