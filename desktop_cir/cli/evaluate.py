from pathlib import Path

import click

from desktop_cir.cli import common
from desktop_cir.search.request import Candidates


@click.command()
@click.argument("file", type=common.PATH)
@common.composer_option
@common.candidates_option
@common.library_option
@common.json_option
def evaluate(
    file: Path, composer: str, candidates: Candidates, library: Path | None, as_json: bool
) -> None:
    """Score a file of judged searches, in percent.

    Example: desktop-cir evaluate searches.jsonl --composer sum
    """
    with common.existing_library(library) as opened, common.progress_display() as listener:
        kinds = opened.evaluate(file, composer=composer, candidates=candidates, listener=listener)
    if as_json:
        common.print_json({"kinds": kinds})
        return
    width = max(map(len, ["kind", *kinds]))
    measures = next(iter(kinds.values()))
    click.echo("kind".ljust(width) + "".join(f"{name:>11}" for name in measures))
    for kind, scores in kinds.items():
        figures = "".join(f"{score:11.1f}" for score in scores.values())
        click.echo(common.printable(kind).ljust(width) + figures)
