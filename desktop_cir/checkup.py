"""What could stand in the way on this computer, each with its cure. It repairs nothing."""

import platform
import shlex
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module, metadata
from pathlib import Path

from desktop_cir.api import Library, is_library
from desktop_cir.encoders import store as models
from desktop_cir.encoders.checkpoints import DEFAULT_FINGERPRINT, DEFAULT_MODEL
from desktop_cir.encoders.device import choose_device
from desktop_cir.errors import CirError
from desktop_cir.library.database import storage_advice
from desktop_cir.ui import system_libraries
from desktop_cir.ui.launch import check_display
from desktop_cir.worker import Worker, WorkerDiedError

RUNTIMES = ("onnxruntime", "hnswlib", "torch")
LEAST_FREE_BYTES = 500_000_000


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str  # how it stands and, if that could be better, what to do
    is_problem: bool = False


def check_up(folder: Path) -> list[Finding]:
    checks: dict[str, Callable[[], Iterator[str]]] = {
        "Runtime": _runtime,
        "Device": _device,
        "Model": partial(_model, folder),
        "Library": partial(_library, folder),
        "Window": _window,
    }
    findings = []
    for subject, check in checks.items():
        try:
            with storage_advice(folder):
                for text in check():
                    findings.append(Finding(subject, text))
        except CirError as problem:
            findings.append(Finding(subject, str(problem), is_problem=True))
    return findings


def _device() -> Iterator[str]:
    try:
        with Worker() as worker:  # Looking for a GPU loads torch.
            device = worker.call(choose_device)
    except RuntimeError as error:
        raise CirError(f"The GPU cannot be looked for ({error}). Pass --device cpu.") from None
    yield f"{device.name}. {device.why_no_gpu}".strip()


def _runtime() -> Iterator[str]:
    for package in RUNTIMES:
        _require_loading(package)
    versions = (f"{package} {metadata.version(package)}" for package in RUNTIMES)
    yield ", ".join([f"Python {platform.python_version()}", *versions]) + "."


def _model(folder: Path) -> Iterator[str]:
    fingerprint, source, cure = DEFAULT_FINGERPRINT, DEFAULT_MODEL, "models download"
    if is_library(folder):
        with Library(folder) as library:
            if space := library.versions.store.spaces.target():
                fingerprint, source, cure = space.fingerprint, space.source, "index"
    if not (model := models.installed(fingerprint)):
        raise CirError(
            f"{source} is missing or damaged. Run `desktop-cir {cure}` or, with no network, "
            "`desktop-cir models install FOLDER`."
        )
    yield f"{source}, as {model.image_precision}."


def _library(folder: Path) -> Iterator[str]:
    if not is_library(folder):
        yield f"None in {folder} yet. `desktop-cir index FOLDER` makes one."
        return
    with Library(folder) as library:
        store = library.versions.store
        if (verdict := store.db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise CirError(
                f"The database is damaged ({' '.join(verdict.split())}). Try `desktop-cir backup`, "
                "then index into a new library and restore a backup there."
            )
        status = library.status()
        yield f"{folder}. Pictures: {status.pictures:,}."
        if status.offline:
            yield (
                f"Files offline: {status.offline:,}. Connect their drive or, if they have moved, "
                "run `desktop-cir folders relocate`."
            )
        if status.skipped:
            yield f"Files skipped: {len(status.skipped):,}. `desktop-cir status` says why."
        if space := store.spaces.serving():
            store.versions.active(space)  # It raises if that version is damaged.
    if (free := shutil.disk_usage(folder).free) < LEAST_FREE_BYTES:
        raise CirError(f"Its disk has {free // 10**6:,} MB free. Make room before indexing.")


def _window() -> Iterator[str]:
    if packages := system_libraries.missing_packages():
        command = shlex.join(system_libraries.install_command(packages))
        raise CirError(f"System libraries are missing. Run: {command}")
    try:
        check_display()
    except CirError as reason:  # No problem on a server.
        yield str(reason)
    else:
        yield "It can open."


def _require_loading(package: str) -> None:
    """In a child, because one that was built for another CPU ends the process."""
    try:
        with Worker() as worker:
            worker.call(_load, package)
    except (WorkerDiedError, RuntimeError) as error:
        cause = "It crashes" if isinstance(error, WorkerDiedError) else str(error).rstrip(".")
        raise CirError(
            f"{package} does not load. {cause}. Install it again, or delete .venv and run run.py."
        ) from None


def _load(package: str) -> None:
    import_module(package)
