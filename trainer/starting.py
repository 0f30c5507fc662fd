"""From what a caller asks for to a run that a method can carry out."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import cast

from filelock import Timeout

from desktop_cir.api import AnyPath, Library
from desktop_cir.encoders.device import choose_device
from desktop_cir.errors import CirError
from desktop_cir.labelling.reading import read_triplets
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.progress import Listener, ignore
from trainer.method import Method, Run, digest_of
from trainer.options import Options

# Modules by name, because most of them import torch.
METHODS = {
    "quick": "trainer.methods.quick",
    "deep": "trainer.methods.deep",
    "rank": "trainer.methods.rank",
    "pic2word": "trainer.methods.pic2word",
    "uncertainty": "trainer.methods.uncertainty",
    "hilbert": "trainer.methods.hilbert",
}


@dataclass(frozen=True, kw_only=True)
class Order:
    """The keyword arguments of `train`, `estimate` and `compare`."""

    triplets: AnyPath | Sequence[Triplet] | None = None  # The default is the library's labels.
    pictures: AnyPath | None = None  # where the pictures of a file of triplets lie
    encoding: str | None = None
    judged: AnyPath | None = None
    options: Options = field(default_factory=Options)
    seed: int = 0
    device: str = "auto"


def start(library: Library, method: str, order: Order, listener: Listener = ignore) -> Run:
    options = order.options.over(method_named(method).DEFAULTS, method)
    if order.judged and method != "rank":
        raise CirError("Only the method `rank` learns from judged searches. Give triplets.")
    if not 0 <= order.seed < 2**31:
        raise CirError("A seed is a whole number from 0 to 2,147,483,647.")
    store, triplets, skipped = library.versions.store, order.triplets, []
    if not (space := store.spaces.serving()):
        raise CirError(f"Nothing is indexed in {library.folder}. Index a folder first.")
    if library.versions.is_waiting():  # What it would have to beat does not serve yet.
        raise CirError("The pictures are being encoded again. Train when indexing has finished.")
    if triplets is None:
        triplets = library.labels.triplets()
    elif isinstance(triplets, str | os.PathLike):
        file = read_triplets(triplets, order.pictures, order.encoding)
        triplets, skipped = file.triplets, [f"Line {at}: {why}" for at, why in file.problems]
    name = digest_of((method, options, order.seed, space.fingerprint, order.judged, list(triplets)))
    work = store.versions.work_folder / f"run-{name}"
    return Run(
        store=store,
        space=space,
        model=store.versions.model_of(space, listener),
        active=store.versions.find(store.versions.active_number(space)),  # None if damaged
        triplets=triplets,
        judged=Path(order.judged) if order.judged else None,
        options=options,
        seed=order.seed,
        device=choose_device(order.device),
        work=work,
        parts=work / "parts",
        features=work,
        listener=listener,
        skipped=skipped,
    )


def drop_other_runs(work: Path) -> None:
    """Only the latest run can be resumed, because a stopped one may hold gigabytes."""
    for stopped in set(work.parent.glob("run-*")) - {work}:
        shutil.rmtree(stopped, ignore_errors=True)


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise CirError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    return cast(Method, import_module(METHODS[name]))


@contextmanager
def only_trainer(library: Library) -> Iterator[None]:
    lock = library.versions.store.versions.trainer_lock()
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise CirError("This library is already being trained. Wait, or stop that run.") from None
    try:
        yield
    finally:
        lock.release()
