"""Stands in for the trainer's slow parts, in the window's real child process."""

import time
from dataclasses import replace

import psutil

import trainer
from desktop_cir.library.versions import write_manifest

STEPS = 20
HALF = STEPS // 2


def gate(folder):
    """A run waits halfway until this file exists."""
    return folder / "go on"


def estimate(library, method, listener):
    labels = library.labels.count()
    resumes = (library.folder / f"stopped {method}").exists()
    return trainer.Estimate(40 if method == "quick" else 5400, labels, int(not labels), resumes)


def train(library, method, listener):
    stopped, curve = library.folder / f"stopped {method}", ()
    stopped.write_text(str(psutil.Process().pid))
    for step in range(1, STEPS + 1):
        curve += (trainer.Point(step, 2 / step, 30.0 + step if step % 5 == 0 else None),)
        listener(trainer.TrainingProgress("train", "Learning", step, STEPS, 0.1, curve))
        while step == HALF and not gate(library.folder).exists():
            time.sleep(0.02)
    stopped.unlink()
    return keep_version(library, method, curve)


def keep_version(library, method="quick", curve=()):
    keys = tuple(picture.key for picture in library.pictures(library.browse().tolist()))
    report = trainer.Report(
        method,
        "Better <b>by far</b>.",
        activated=True,
        before={"recall@10": 35.0},
        after={"recall@10": 50.0},
        margin={"recall@10": 4.5},
        trained_on=80,
        held_out=20,
        examples=(trainer.Example("in <i>red</i>", keys[0], keys[5], keys[:5], keys[:0:-1], 6, 1),),
        curve=curve,
    )
    store, parts = library.versions.store, library.folder / "parts"
    space = store.spaces.serving()
    parts.mkdir(exist_ok=True)
    write_manifest(
        parts, method, space.fingerprint, space.source, space.fingerprint, report.to_json()
    )
    number = store.versions.add(parts).number
    library.versions.use(number)
    return replace(report, version=number)
