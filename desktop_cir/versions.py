"""Choose among a library's trained versions, and move them between libraries."""

import os
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop_cir import sealed
from desktop_cir.encoders import store as models
from desktop_cir.encoders.model import Model
from desktop_cir.errors import CirError
from desktop_cir.library.database import storage_advice
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.library.versions import MANIFEST, UNTRAINED, Version, read_version
from desktop_cir.new_files import new_file
from desktop_cir.progress import Listener, ignore

MAX_BYTES = 2_000_000_000
PART_SUFFIXES = (".onnx", ".safetensors", ".json")


class TrainedVersions:
    """Version 0 is the untrained ranker."""

    def __init__(self, store: Store) -> None:
        self.store, self._versions = store, store.versions

    def all(self) -> list[Version]:
        """Newest first."""
        return self._versions.all()

    def active(self) -> int:
        space = self.store.spaces.target()
        return self._versions.active_number(space) if space else UNTRAINED

    def is_waiting(self) -> bool:
        """Whether the active version serves only once `index` has encoded the pictures for it."""
        return self.store.spaces.target() != self.store.spaces.serving()

    def use(self, number: int, *, listener: Listener = ignore) -> None:
        with storage_advice(self.store.folder):
            version = self._get(number) if number != UNTRAINED else None
            model, before = self._model_for(version, listener), self.active()
            spaces = self.store.spaces
            with self.store.writing():
                space = spaces.aim_at(model)
                self._versions.activate(space.fingerprint, number)
                if number != before:
                    self.store.settings.set("earlier_versions", [*self._earlier(), before][-50:])
                if space != spaces.serving() and not spaces.unencoded(space):
                    spaces.serve(space)

    def roll_back(self, *, listener: Listener = ignore) -> int:
        """Go back to the version that was active before this one, and return its number."""
        earlier, active = self._earlier(), self.active()
        while earlier[-1:] == [active]:  # The one between the two has been deleted.
            earlier.pop()
        if not earlier:
            raise CirError("No other version has been active in this library.")
        self.use(earlier[-1], listener=listener)
        self.store.settings.set("earlier_versions", earlier[:-1])
        return earlier[-1]

    def delete(self, number: int) -> None:
        version, serving = self._get(number), self.store.spaces.serving()
        if number == self.active() or (serving and self._versions.active_number(serving) == number):
            raise CirError(f"Version {number} is in use. Switch to another one first.")
        with storage_advice(self.store.folder):
            if (space := self.store.spaces.find(version.space)) and (
                self._versions.active_number(space) == number
            ):
                self._versions.activate(version.space, UNTRAINED)
            self._versions.delete(number)
        self.forget_model(version.space, version.base)

    def forget_model(self, fingerprint: str, original: str) -> None:
        """Free the room of a tuned model that no version of this library needs."""
        if fingerprint != original and all(each.space != fingerprint for each in self.all()):
            models.uninstall(fingerprint)

    def export(self, number: int, file: str | os.PathLike[str]) -> None:
        """Write a version to a new ZIP file, without its example searches."""
        version, file = self._get(number), Path(file)
        with (
            storage_advice(file.parent),
            new_file(file) as stream,
            zipfile.ZipFile(stream, "w") as archive,
        ):
            archive.writestr(MANIFEST, version.manifest_to_share())
            for part in version.parts():
                archive.write(part, part.name)

    def import_file(self, file: str | os.PathLike[str], *, listener: Listener = ignore) -> Version:
        """Add an exported version and use it."""
        from desktop_cir.search.trying import try_version  # Only this loads ONNX Runtime.

        with storage_advice(self.store.folder), TemporaryDirectory() as folder:
            unpacked = _unpack(Path(file), Path(folder))
            try_version(self.store, unpacked, self._model_for(unpacked, listener))
            version = self._versions.add(Path(folder))
        self.use(version.number, listener=listener)
        return version

    def _model_for(self, version: Version | None, listener: Listener) -> Model:
        original = self._versions.original_of(self._target(), listener)
        if not version:
            return original
        if version.base != original.fingerprint:
            raise CirError(
                f"That version was trained on the model {version.base_source}, which this "
                "library does not use. Change the library's model first, or train again."
            )
        if model := models.installed(version.space):
            return model
        return models.require(version.space, original.source, listener, version.extension)

    def _target(self) -> Space:
        if not (space := self.store.spaces.target()):
            raise CirError(f"Nothing is indexed in {self.store.folder}. Index a folder first.")
        return space

    def _earlier(self) -> list[int]:
        kept = {UNTRAINED, *(version.number for version in self.all())}
        return [each for each in self.store.settings.get("earlier_versions", []) if each in kept]

    def _get(self, number: int) -> Version:
        if not (version := self._versions.find(number)):
            raise CirError(f"There is no trained version {number} in this library.")
        return version


def _unpack(file: Path, folder: Path) -> Version:
    try:
        with zipfile.ZipFile(file) as archive:
            parts = [each for each in archive.infolist() if _is_part(each.filename)]
            if sum(part.file_size for part in parts) > MAX_BYTES:
                raise CirError(f"{file} unpacks to more than 2 GB, which no trained version does.")
            archive.extractall(folder, parts)
        return read_version(folder, UNTRAINED)
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error):
        if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file can raise)
            raise CirError(f"There is no file {file}. Check the path.") from None
        raise CirError(f"{file} is not a whole trained version. Export it again.") from None


def _is_part(name: str) -> bool:
    return name == Path(name).name and name.endswith(PART_SUFFIXES) and name != sealed.SEAL
