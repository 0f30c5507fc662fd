from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from desktop_cir.cli import common
from desktop_cir.cli.training_options import as_order, training_options
from desktop_cir.indexing.priority import lower_priority
from desktop_cir.new_files import check_new, new_file

if TYPE_CHECKING:
    from trainer import Entry

CUTS = (1, 10, 50)


def _variations(_: object, __: object, given: tuple[str, ...]) -> dict[str, list[str | int]] | None:
    vary: dict[str, list[str | int]] = {}
    for each in given:
        name, _, listed = each.partition("=")
        name, values = name.strip().replace("-", "_"), [v.strip() for v in listed.split(",")]
        if not all(values):
            raise click.BadParameter("Write it like optimiser=sgd,radam.")
        vary.setdefault(name, []).extend(
            int(value) if name == "epochs" and value.isdecimal() else value for value in values
        )
    return vary or None


@click.command()
@click.option("--method", default="uncertainty", help="uncertainty or hilbert.", show_default=True)
@click.option(
    "--vary",
    multiple=True,
    metavar="OPTION=A,B",
    callback=_variations,
    help="Also run with each of these values. Default: what the method's paper compares.",
)
@click.option("--test", type=common.PATH, help="Score on these judged searches of the library.")
@click.option("--plot", type=common.PATH, default="losses.png", help="Default: losses.png.")
@training_options
def compare(plot: Path, library: Path | None, as_json: bool, **flags: Any) -> None:
    """Train a published method with one option changed at a time, and score each run by itself.

    Search is not changed. Run it again to resume after a stop.

    Example: desktop-cir compare --triplets labels.csv --tune none --vary optimiser=sgd,nesterov
    """
    import trainer  # Here, so that other verbs start without it.
    from trainer.plotting import plot_losses

    check_new(plot)
    with common.existing_library(library) as opened, common.progress_display() as listener:
        lower_priority()
        entries = trainer.compare(opened, listener=listener, **as_order(flags))
    with new_file(plot) as stream:
        plot_losses(entries, stream)
    reply = {"runs": [*map(asdict, entries)], "plot": plot.absolute()}
    common.report(as_json, reply, [*_table(entries), f"The losses are plotted in {plot}."])


def _table(entries: "list[Entry]") -> Iterator[str]:
    given = entries[0].options.given().items()
    yield "As given: " + ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in given)
    width = max(len(entry.name) for entry in entries)
    titles = (*(f"Recall@{cut}" for cut in CUTS), "Encoding", "Training", "Memory")
    yield " " * width + "".join(f"{title:>11}" for title in titles)
    for entry in entries:
        if entry.why_not_run:
            yield f"{entry.name:{width}}  Not run. {entry.why_not_run}"
            continue
        recalls = (f"{entry.scores[f'recall@{cut}']:.1f}" for cut in CUTS)
        times = (f"{seconds:,.0f} s" for seconds in entry.seconds.values())
        cells = (*recalls, *times, f"{entry.megabytes:,} MB")
        yield f"{entry.name:{width}}" + "".join(f"{cell:>11}" for cell in cells)
