"""One run, whatever its method: learn, judge on held-out labels, and activate only if better."""

import shutil
from dataclasses import replace
from typing import Any

from desktop_cir.api import Library
from desktop_cir.library.database import storage_advice
from desktop_cir.library.versions import RANKER, write_manifest
from desktop_cir.progress import Listener, ignore
from trainer.method import Run, TooFewLabelsError, Trial
from trainer.report import Estimate, Report
from trainer.starting import Order, drop_other_runs, method_named, only_trainer, start
from trainer.verdict import judge

UNDER_RANKER = " That is without your trained ranking, which is kept. Train it again to fit."


def train(
    library: Library, method: str = "quick", *, listener: Listener = ignore, **order: Any
) -> Report:
    """Train on the library's labels, or as the fields of `Order` say.

    Stop it by raising in the listener, or by ending the process. The same call then resumes.
    """
    with storage_advice(library.folder), only_trainer(library):
        run = start(library, method, Order(**order), listener)
        drop_other_runs(run.work)
        shutil.rmtree(run.parts, ignore_errors=True)
        run.parts.mkdir(parents=True)
        try:
            report = _conclude(library, run, method, method_named(method).fit(run))
        except TooFewLabelsError as shortfall:
            more, skipped = shortfall.more_needed, tuple(run.skipped)
            report = Report(method, str(shortfall), more_needed=more, skipped=skipped)
        shutil.rmtree(run.work, ignore_errors=True)
        return report


def estimate(library: Library, method: str = "quick", **order: Any) -> Estimate:
    """What `train` with the same arguments would take on this machine."""
    with storage_advice(library.folder):
        run = start(library, method, Order(**order))
        known = Estimate(0, len(run.triplets), resumes=run.work.exists(), device=run.device.name)
        try:
            return replace(known, seconds=method_named(method).seconds(run))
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
        is_on_pictures=trial.is_on_pictures,
        skipped=tuple(run.skipped),
        examples=trial.examples,
        curve=trial.curve,
        settings={
            "seed": run.seed,
            "device": run.device.name,
            **run.options.without_paths(),
            **trial.settings,
        },
        seconds={phase: round(seconds, 1) for phase, seconds in run.seconds.items()},
    )
    original = run.original_model()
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
