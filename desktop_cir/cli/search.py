from dataclasses import replace
from pathlib import Path

import click

from desktop_cir.api import Library
from desktop_cir.cli import common
from desktop_cir.errors import CirError
from desktop_cir.search import wire
from desktop_cir.search.reply import Reply
from desktop_cir.search.request import Candidates, Request, Round

CHIP_SIGNS = {"seen": "=", "wanted": "+", "unwanted": "-"}


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("--image", type=common.PATH, help="The reference picture.")
@click.option("--where", multiple=True, help='A filter such as "width>=2000". Repeat it for more.')
@click.option("--top", type=int, default=Request.top, help="How many results.", show_default=True)
@click.option("--group", is_flag=True, help="Stack near-duplicates and a product's views.")
@click.option("--sort", default="", help="Only good matches, by date, name or price; -date etc.")
@click.option("--batch", type=common.PATH, help="Answer each JSON line of a file; - is stdin.")
@common.composer_option
@common.candidates_option
@common.library_option
@common.json_option
def search(
    words: tuple[str, ...],
    image: Path | None,
    where: tuple[str, ...],
    top: int,
    group: bool,
    sort: str,
    batch: Path | None,
    composer: str,
    candidates: Candidates,
    library: Path | None,
    as_json: bool,
) -> None:
    """Search by text, by a picture, or by both.

    Example: desktop-cir search "in red, no buckle" --image boot.jpg
    """
    if batch and (words or image):
        raise click.UsageError("With --batch, put the text and the picture in the requests.")
    step = Round(image=image, text=" ".join(words))
    request = Request((step,), where, top, group, composer, sort)
    with common.existing_library(library) as opened:
        if opened.needs_model():
            with common.progress_display() as listener:
                opened.load_search(listener)
        if batch:
            _answer_each(opened, batch, replace(request, rounds=()), candidates)
            return
        # For one search, loading the graph would take longer than scanning without it.
        reply = opened.search(request, candidates="scan" if candidates == "auto" else candidates)
    if as_json:
        common.print_json(wire.write_reply(reply))
    else:
        _print(reply)


def _answer_each(library: Library, file: Path, defaults: Request, candidates: Candidates) -> None:
    for _, line in wire.numbered_lines(file):
        try:
            request = wire.read_request(wire.parse_line(line), file.parent, defaults)
            common.print_json(wire.write_reply(library.search(request, candidates=candidates)))
        except CirError as error:
            common.print_json({"error": str(error)})


def _print(reply: Reply) -> None:
    if reply.chips:
        chips = "  ".join(CHIP_SIGNS[chip.role] + chip.text for chip in reply.chips)
        click.echo(common.printable(chips), err=True)
    for chip in reply.filters:
        click.echo(common.printable(f"{chip.text}: {chip.condition or chip.problem}"), err=True)
    if reply.weak or not reply.results:
        click.echo("The matches are weak." if reply.results else "Nothing matches.", err=True)
    for result in reply.results:
        picture = result.picture
        page = f" (page {picture.key.page + 1})" if picture.facts.pages > 1 else ""
        offline = " (offline)" if picture.offline else ""
        title = f"  {result.product.title}".rstrip() if result.product else ""
        click.echo(common.printable(f"{result.score:7.2f}  {result.path}{page}{offline}{title}"))
