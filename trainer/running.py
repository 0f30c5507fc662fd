"""One run, whatever its method: learn, judge on held-out labels, and activate only if better."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import cast

from filelock import Timeout

from desktop_cir.api import AnyPath, Library
from desktop_cir.encoders.device import choose_device
from desktop_cir.errors import CirError
from desktop_cir.labelling.reading import read_triplets
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.library.database import storage_advice
from desktop_cir.library.versions import RANKER, write_manifest
from desktop_cir.progress import Listener, ignore
from trainer.method import Method, Run, TooFewLabelsError, Trial, digest_of
from trainer.report import Estimate, Report
from trainer.verdict import judge

# Modules by name, because most of them import torch.
METHODS = {
    "quick": "trainer.methods.quick",
    "deep": "trainer.methods.deep",
    "rank": "trainer.methods.rank",
}
UNDER_RANKER = " That is without your trained ranking, which is kept. Train it again to fit."

Triplets = AnyPath | Sequence[Triplet] | None


def train(
    library: Library,
    method: str = "quick",
    *,
    triplets: Triplets = None,
    pictures: AnyPath | None = None,
    encoding: str | None = None,
    judged: AnyPath | None = None,
    seed: int = 0,
    device: str = "auto",
    listener: Listener = ignore,
) -> Report:
    """Train on the library's labels, or on `triplets`, whose pictures may lie in `pictures`.

    Stop it by raising in the listener, or by ending the process. The same call then resumes.
    """
    with storage_advice(library.folder), _only_trainer(library):
        run = _run(library, method, triplets, pictures, encoding, judged, seed, device, listener)
        for stopped in set(run.work.parent.glob("run-*")) - {run.work}:
            shutil.rmtree(stopped, ignore_errors=True)
        shutil.rmtree(run.parts, ignore_errors=True)
        run.parts.mkdir(parents=True)
        try:
            report = _conclude(library, run, method, _method(method).fit(run))
        except TooFewLabelsError as shortfall:
            more = shortfall.more_needed
            message = f"Too few labels to tell better from worse. Add {more:,} more."
            report = Report(method, message, more_needed=more, skipped=tuple(run.skipped))
        shutil.rmtree(run.work, ignore_errors=True)
        return report


def estimate(
    library: Library,
    method: str = "quick",
    *,
    triplets: Triplets = None,
    pictures: AnyPath | None = None,
    encoding: str | None = None,
    judged: AnyPath | None = None,
    seed: int = 0,
    device: str = "auto",
) -> Estimate:
    """What `train` with the same arguments would take on this machine."""
    with storage_advice(library.folder):
        run = _run(library, method, triplets, pictures, encoding, judged, seed, device, ignore)
        known = Estimate(0, len(run.triplets), resumes=run.work.exists(), device=run.device.name)
        try:
            return replace(known, seconds=_method(method).seconds(run))
        except TooFewLabelsError as shortfall:
            return replace(known, more_needed=shortfall.more_needed)


def _conclude(library: Library, run: Run, method: str, trial: Trial) -> Report:
    verdict = judge(trial)
    is_under_ranker = method != "rank" and (run.parts / RANKER).exists()
    report = Report(
        method,
        verdict.message + UNDER_RANKER * (is_under_ranker and verdict.is_better),
        activated=verdict.is_better,
        more_needed=verdict.more_needed,
        before=verdict.before,
        after=verdict.after,
        margin=verdict.margin,
        trained_on=trial.trained_on,
        held_out=len(trial.before),
        skipped=tuple(run.skipped),
        examples=trial.examples,
        curve=trial.curve,
        settings={"seed": run.seed, "device": run.device.name, **trial.settings},
        seconds={phase: round(seconds, 1) for phase, seconds in run.seconds.items()},
    )
    original = run.store.versions.original_of(run.space)
    space = trial.space or run.space.fingerprint
    if not verdict.is_better:
        library.versions.forget_model(space, original.fingerprint)
        return report
    write_manifest(
        run.parts, method, original.fingerprint, original.source, space, report.to_json()
    )
    version = run.store.versions.add(run.parts)
    library.versions.use(version.number, listener=run.listener)
    return replace(report, version=version.number)


def _run(
    library: Library,
    method: str,
    triplets: Triplets,
    pictures: AnyPath | None,
    encoding: str | None,
    judged: AnyPath | None,
    seed: int,
    device: str,
    listener: Listener,
) -> Run:
    if method not in METHODS:
        raise CirError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    if judged and method != "rank":
        raise CirError("Only the method `rank` learns from judged searches. Give triplets.")
    if not 0 <= seed < 2**31:
        raise CirError("A seed is a whole number from 0 to 2,147,483,647.")
    store, skipped = library.versions.store, []
    if not (space := store.spaces.serving()):
        raise CirError(f"Nothing is indexed in {library.folder}. Index a folder first.")
    if library.versions.is_waiting():  # What it would have to beat does not serve yet.
        raise CirError("The pictures are being encoded again. Train when indexing has finished.")
    if triplets is None:
        triplets = library.labels.triplets()
    elif isinstance(triplets, str | os.PathLike):
        file = read_triplets(triplets, pictures, encoding)
        triplets, skipped = file.triplets, [f"Line {at}: {why}" for at, why in file.problems]
    name = digest_of((method, seed, space.fingerprint, judged, list(triplets)))
    work = store.versions.work_folder / f"run-{name}"
    return Run(
        store=store,
        space=space,
        model=store.versions.model_of(space, listener),
        active=store.versions.find(store.versions.active_number(space)),  # None if damaged
        triplets=triplets,
        judged=Path(judged) if judged else None,
        seed=seed,
        device=choose_device(device),
        work=work,
        parts=work / "parts",
        listener=listener,
        skipped=skipped,
    )


def _method(name: str) -> Method:
    return cast(Method, import_module(METHODS[name]))


@contextmanager
def _only_trainer(library: Library) -> Iterator[None]:
    lock = library.versions.store.versions.trainer_lock()
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise CirError("This library is already being trained. Wait, or stop that run.") from None
    try:
        yield
    finally:
        lock.release()
