"""Labelling and training jobs for child processes, which must not get Qt with them."""

from pathlib import Path

import trainer
from desktop_cir.api import Library
from desktop_cir.indexing.priority import lower_priority
from desktop_cir.labelling.labels import Exported, Imported
from desktop_cir.library.content import PictureKey
from desktop_cir.library.pictures import Picture
from desktop_cir.progress import Listener


def propose(
    library: Library, count: int, skip: list[tuple[PictureKey, PictureKey]]
) -> list[tuple[Picture, Picture]]:
    return library.labels.propose(count, skip=skip)


def import_labels(
    library: Library, file: Path, pictures: Path | None, listener: Listener
) -> Imported:
    return library.labels.import_file(file, pictures, listener=listener)


def export_labels(library: Library, file: Path) -> Exported:
    return library.labels.export(file)


def estimate(library: Library, method: str, listener: Listener) -> trainer.Estimate:
    lower_priority()
    return trainer.estimate(library, method=method)


def train(library: Library, method: str, listener: Listener) -> trainer.Report:
    lower_priority()
    return trainer.train(library, method=method, listener=listener)


def use_version(library: Library, number: int, listener: Listener) -> int:
    library.versions.use(number, listener=listener)
    return number


def roll_back(library: Library, listener: Listener) -> int:
    return library.versions.roll_back(listener=listener)


def import_version(library: Library, file: Path, listener: Listener) -> int:
    return library.versions.import_file(file, listener=listener).number


def export_version(library: Library, number: int, file: Path, listener: Listener) -> None:
    library.versions.export(number, file)


def delete_version(library: Library, number: int, listener: Listener) -> None:
    library.versions.delete(number)
