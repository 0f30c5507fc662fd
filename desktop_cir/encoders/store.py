"""The per-user folder of models that are ready to run."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from desktop_cir import sealed
from desktop_cir.encoders import checkpoints
from desktop_cir.encoders.model import IMAGE_TOWER, Model
from desktop_cir.errors import CirError
from desktop_cir.progress import Listener, Progress, ignore
from desktop_cir.worker import Worker

# Raise this when the exported files change, so that older exports are made again.
EXPORT_VERSION = 1


def models_folder() -> Path:
    chosen = os.environ.get("DESKTOP_CIR_MODELS")
    return Path(chosen) if chosen else user_data_path("desktop-cir", appauthor=False) / "models"


def installed(fingerprint: str = checkpoints.DEFAULT_FINGERPRINT) -> Model | None:
    folder = _folder_of(fingerprint)
    return Model.load(folder) if sealed.is_intact(folder) else None


def all_installed() -> list[Model]:
    folders = sorted(models_folder().glob(_folder_of("*").name))
    return [Model.load(folder) for folder in folders if sealed.is_intact(folder)]


def originals_folder(fingerprint: str) -> Path:
    """Where a checkpoint is kept that came from a folder and not from the hub."""
    return models_folder() / f"{fingerprint}-original"


def install(
    source: str = checkpoints.DEFAULT_MODEL,
    listener: Listener = ignore,
    extension: Path | None = None,
) -> Model:
    """Make a hub name or a checkpoint folder ready to run, downloading it only if need be."""
    if checkpoints.is_default(source) and not extension and (model := installed()):
        return model
    checkpoint = replace(checkpoints.obtain(source, listener), extension=extension)
    fingerprint = checkpoint.fingerprint()
    folder = _folder_of(fingerprint)
    listener(Progress("prepare", "Preparing the model for this computer"))
    with FileLock(folder.with_suffix(".lock")):
        if not sealed.is_intact(folder):
            with sealed.building(folder) as draft:
                _prepare(checkpoint, fingerprint, draft, listener)
    return Model.load(folder)


def require(
    fingerprint: str, source: str, listener: Listener = ignore, extension: Path | None = None
) -> Model:
    """The very model that made a library's vectors, installed again if missing or damaged."""
    model = installed(fingerprint) or install(source, listener, extension)
    if model.fingerprint != fingerprint:
        raise _changed(source)
    return model


def checkpoint_of(model: Model, listener: Listener) -> checkpoints.Checkpoint:
    """The original files from which an installed model was made."""
    checkpoint = replace(checkpoints.obtain(model.source, listener), extension=model.extension)
    if checkpoint.fingerprint() != model.fingerprint:
        raise _changed(model.source)
    return checkpoint


def fast_tower(model: Model, listener: Listener) -> Path:
    """Made when it is first wanted, and kept inside the model's folder."""
    folder = model.folder / "fast"
    if not sealed.is_intact(folder):
        checkpoint = checkpoint_of(model, listener)
        listener(Progress("prepare", "Preparing the fast encoder"))
        with FileLock(folder.with_suffix(".lock")):
            if not sealed.is_intact(folder):
                with sealed.building(folder) as draft, Worker() as worker:
                    worker.call(_export_fast, checkpoint, model, draft)
    return folder / IMAGE_TOWER


def uninstall(fingerprint: str) -> None:
    """Whoever still needs it installs it again."""
    (_folder_of(fingerprint) / sealed.SEAL).unlink(missing_ok=True)
    shutil.rmtree(_folder_of(fingerprint), ignore_errors=True)


def _changed(source: str) -> CirError:
    return CirError(
        f"The model at {source} has changed since this library was indexed. "
        "Put it back, or choose it as the model again."
    )


def _folder_of(fingerprint: str) -> Path:
    return models_folder() / f"{fingerprint}-{EXPORT_VERSION}"


def _prepare(
    checkpoint: checkpoints.Checkpoint, fingerprint: str, folder: Path, listener: Listener
) -> None:
    if checkpoint.extension and not checkpoint.branches:
        from desktop_cir.encoders.companion import assemble  # Only this loads ONNX Runtime.

        assemble(install(checkpoint.source, listener), checkpoint.extension, fingerprint, folder)
        return
    # In a child, so that torch and its gigabytes leave again when the export ends.
    with Worker() as worker:
        worker.call(_export, checkpoint, fingerprint, folder, listener=listener)


def _export(
    checkpoint: checkpoints.Checkpoint, fingerprint: str, folder: Path, listener: Listener
) -> None:
    os.environ["HF_HUB_OFFLINE"] = "1"
    from desktop_cir.encoders.export import export

    export(checkpoint, fingerprint, folder, listener)


def _export_fast(checkpoint: checkpoints.Checkpoint, model: Model, folder: Path) -> None:
    os.environ["HF_HUB_OFFLINE"] = "1"
    from desktop_cir.encoders.export import export_fast

    export_fast(checkpoint, model, folder)
