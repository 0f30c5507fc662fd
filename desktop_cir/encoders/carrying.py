"""Carry a model's original files to a computer that is never online."""

import shutil
from pathlib import Path

from filelock import FileLock

from desktop_cir import sealed
from desktop_cir.encoders import checkpoints, store
from desktop_cir.encoders.checkpoints import Checkpoint
from desktop_cir.encoders.model import Model
from desktop_cir.errors import CirError
from desktop_cir.progress import Listener, Progress


def export(source: str, folder: Path, listener: Listener) -> None:
    if folder.exists():
        raise CirError(f"{folder} already exists. Choose a new name.")
    checkpoint = checkpoints.obtain(source, listener)
    checkpoint.check_family()
    folder.mkdir(parents=True)
    try:
        _copy(checkpoint, folder, listener)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def install_copy(folder: Path, listener: Listener) -> Model:
    """It keeps the files, because training and GPUs need them after the drive has gone."""
    if not folder.is_dir():
        raise CirError(f"There is no model folder {folder}. Check the path.")
    checkpoint = checkpoints.obtain(str(folder), listener)
    kept = store.originals_folder(checkpoint.fingerprint())
    with FileLock(kept.with_suffix(".lock")):
        if not sealed.is_intact(kept):
            with sealed.building(kept) as draft:
                _copy(checkpoint, draft, listener)
    return store.install(str(kept), listener)


def _copy(checkpoint: Checkpoint, folder: Path, listener: Listener) -> None:
    listener(Progress("prepare", "Copying the model"))
    settings = (
        file for each in checkpoints.SETTINGS_FILES for file in checkpoint.folder.glob(each)
    )
    for file in (*settings, *checkpoint.weights()):
        shutil.copyfile(file, folder / file.name)
