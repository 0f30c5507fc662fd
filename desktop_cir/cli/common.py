"""Options and output that the verbs share."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import click

from desktop_cir.api import Library, is_library, library_folder
from desktop_cir.errors import CirError
from desktop_cir.progress import Listener, Progress
from desktop_cir.search.request import Candidates

PATH = click.Path(path_type=Path, readable=False)
# Controls, line breaks, changes of direction and bytes that are not text. Spaces and joiners are
# left alone: every macOS screenshot has a narrow space in its name, and paths go into pipes.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

library_option = click.option(
    "--library",
    type=PATH,
    metavar="DIR",
    help="The library's folder. Default: $DESKTOP_CIR_LIBRARY, or the per-user data folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
device_option = click.option(
    "--device", default="auto", help="Encode pictures on: auto, cpu, cuda, cuda:N or mps."
)
composer_option = click.option(
    "--composer",
    type=click.Choice(["intent", "untrained", "trained", "sum"]),
    default="intent",
    help="`untrained` leaves out what was learned, and `trained` all else. `sum` adds the rounds' "
    "vectors, as a baseline.",
)
candidates_option = click.option(
    "--candidates",
    type=click.Choice(get_args(Candidates)),
    default="auto",
    help="Shortlist by a `scan` or the HNSW `graph`, or score `all` pictures.",
)


def existing_library(folder: Path | None) -> Library:
    """For verbs that only read, so that a mistyped path does not become an empty library."""
    folder = library_folder(folder)
    if not is_library(folder):
        raise CirError(f"There is no library in {folder}. Run `desktop-cir index FOLDER` first.")
    return Library(folder)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, default=os.fspath))


def report(as_json: bool, reply: object, lines: Iterable[object]) -> None:
    if as_json:
        print_json(reply)
    elif text := "\n".join(map(printable, lines)):
        click.echo(text)


def printable(text: object) -> str:
    """File names can hold control characters, which a terminal would obey."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


@contextmanager
def progress_display() -> Iterator[Listener]:
    """A live bar on a terminal; elsewhere, a line for each stage and each tenth of it."""
    if not sys.stderr.isatty():
        yield _line_printer()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.SpinnerColumn(),
        bars.BarColumn(),
        bars.TextColumn("{task.description}", markup=False),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Starting", total=None)

        def show(progress: Progress) -> None:
            display.update(task, description=progress.describe())
            if progress.total:
                display.update(task, completed=progress.done, total=progress.total)

        yield show


def _line_printer() -> Listener:
    printed = None

    def show(progress: Progress) -> None:
        nonlocal printed
        is_counted = progress.total and progress.stage != "prepare"
        milestone = progress.label, 10 * progress.done // progress.total if is_counted else -1
        if milestone != printed:
            printed = milestone
            click.echo(progress.describe(), err=True)

    return show
