from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from desktop_cir.cli import common
from desktop_cir.cli.training_options import as_order, training_options
from desktop_cir.indexing.priority import lower_priority
from desktop_cir.progress import duration

if TYPE_CHECKING:
    from trainer import Estimate, Report

SKIPPED_SHOWN = 20


@click.command()
@click.option(
    "--method",
    default="quick",
    help="quick, deep, pic2word (needs no labels), rank, uncertainty or hilbert.",
    show_default=True,
)
@click.option("--estimate", is_flag=True, help="Only say how long it would take.")
@click.option("--judged", type=common.PATH, help="Judged searches for `rank` to learn from.")
@training_options
def train(estimate: bool, library: Path | None, as_json: bool, **flags: Any) -> None:
    """Learn from labels, and use the result if it is better on the held-out ones.

    Run it again to resume after a stop.

    Example: desktop-cir train --triplets labels.csv
    """
    import trainer  # Here, so that other verbs start without it.

    options = as_order(flags)
    with common.existing_library(library) as opened, common.progress_display() as listener:
        if estimate:
            expected = trainer.estimate(opened, **options)
            reply, lines = asdict(expected), _expectation(expected)
        else:
            lower_priority()
            report = trainer.train(opened, listener=listener, **options)
            if report.activated and opened.versions.is_waiting():
                opened.index(device=options["device"], listener=listener)
            reply, lines = report.to_json(), _outcome(report)
    common.report(as_json, reply, lines)


def _expectation(expected: "Estimate") -> Iterator[str]:
    if expected.more_needed:
        yield f"Labels: {expected.labels:,}. Training needs {expected.more_needed:,} more."
    else:
        time = duration(expected.seconds)
        yield f"Labels: {expected.labels:,}. Training takes about {time} ({expected.device})."


def _outcome(report: "Report") -> Iterator[str]:
    yield from (f"Skipped. {reason}" for reason in report.skipped[:SKIPPED_SHOWN])
    if len(report.skipped) > SKIPPED_SHOWN:
        yield f"And {len(report.skipped) - SKIPPED_SHOWN:,} more, which --json lists."
    if report.before and not report.is_on_pictures:
        yield f"{'':10}{'before':>8}{'after':>8}{'margin':>8}"
        for name, before in report.before.items():
            yield f"{name:10}{before:8.1f}{report.after[name]:8.1f}{report.margin[name]:8.1f}"
    yield report.message
    if report.activated:
        yield f"Version {report.version} is active. `desktop-cir versions back` undoes that."
