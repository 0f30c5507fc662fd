"""`words`: the visual thesaurus, and suggested tags."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from desktop_cir.api import Library
from desktop_cir.cli import common
from desktop_cir.search import wire
from desktop_cir.words import Word

Paths = tuple[Path, ...]
COUNT = click.IntRange(1)
NOTHING_LEARNED = "No word shows in the pictures yet. Import a catalogue, or tag some pictures."

paths_argument = click.argument(
    "paths", nargs=-1, required=True, type=common.PATH, metavar="PATH..."
)


@click.group()
def words() -> None:
    """See what the words of catalogues and tags look like, and get tags suggested."""


@words.command("list")
@common.library_option
@common.json_option
def list_all(library: Path | None, as_json: bool) -> None:
    """Print the words that show in pictures, with their number of pictures and their clarity.

    Example: desktop-cir words list
    """
    with _up_to_date(library) as opened:
        found = opened.words.all()
    if not found and not as_json:
        click.echo(NOTHING_LEARNED, err=True)
    common.report(as_json, {"words": [vars(each) for each in found]}, map(_as_line, found))


@words.command()
@click.argument("word")
@common.library_option
@common.json_option
def show(word: str, library: Path | None, as_json: bool) -> None:
    """Print the words that look like a word, and its most typical pictures.

    Example: desktop-cir words show floral
    """
    with _up_to_date(library) as opened:
        found, alike = opened.words.get(word), opened.words.look_alikes(word)
        typical = opened.words.typical(word)
    reply = {
        **vars(found),
        "look_alikes": [vars(each) for each in alike],
        "typical": [wire.write_picture(each) for each in typical],
    }
    lines = [
        f"{found.text}: {found.pictures:,} pictures, clarity {found.clarity:.1f}",
        f"Looks like: {', '.join(each.text for each in alike) or 'no other word'}",
        *(each.path for each in typical),
    ]
    common.report(as_json, reply, lines)


@words.command()
@click.argument("paths", nargs=-1, type=common.PATH, metavar="[PATH]...")
@click.option("--tag", help="Only this tag, for any picture that lacks it.")
@click.option("--top", type=COUNT, help="How many. Default: 5 for each PATH, or else 50.")
@common.library_option
@common.json_option
def suggest(
    paths: Paths, tag: str | None, top: int | None, library: Path | None, as_json: bool
) -> None:
    """Suggest tags for pictures, or print the surest suggestions for all untagged pictures.

    Example: desktop-cir words suggest a.jpg
    """
    if paths and tag is not None:
        raise click.UsageError("--tag looks through the whole library. Drop it, or the paths.")
    with _up_to_date(library) as opened:
        found = (
            opened.words.suggest(paths, top or 5) if paths else opened.words.queue(top or 50, tag)
        )
    if not found and not as_json:
        click.echo("There is nothing to suggest.", err=True)
    suggestions = [
        {**wire.write_picture(each.picture), "tag": each.tag, "sureness": round(each.sureness, 3)}
        for each in found
    ]
    lines = (f"{each.sureness:4.0%}  {each.tag}  {each.picture.path}" for each in found)
    common.report(as_json, {"suggestions": suggestions}, lines)


@words.command()
@click.argument("tag")
@paths_argument
@common.library_option
@common.json_option
def accept(tag: str, paths: Paths, library: Path | None, as_json: bool) -> None:
    """Give pictures a suggested tag.

    Example: desktop-cir words accept floral a.jpg b.jpg
    """
    with common.existing_library(library) as opened:
        accepted = opened.words.accept(tag, paths).count
        with common.progress_display() as listener:
            opened.words.keep_up(listener)
    common.report(as_json, {"accepted": accepted}, [f"Tagged: {accepted:,}."])


@words.command()
@click.argument("tag")
@paths_argument
@click.option("--undo", is_flag=True, help="Let the tag be suggested again.")
@common.library_option
@common.json_option
def reject(tag: str, paths: Paths, undo: bool, library: Path | None, as_json: bool) -> None:
    """Never suggest a tag for these pictures again.

    Example: desktop-cir words reject floral c.jpg
    """
    with common.existing_library(library) as opened:
        changed = (opened.words.unreject if undo else opened.words.reject)(tag, paths)
    outcome = "restored" if undo else "rejected"
    common.report(as_json, {outcome: changed}, [f"{outcome.capitalize()}: {changed:,}."])


@words.command()
@common.library_option
@common.json_option
def learn(library: Path | None, as_json: bool) -> None:
    """Catch up with catalogues and tags now. Indexing, importing and the window do it too.

    Example: desktop-cir words learn
    """
    with _up_to_date(library) as opened:
        count = len(opened.words.all())
    common.report(as_json, {"words": count}, [f"Words that show in pictures: {count:,}."])


@contextmanager
def _up_to_date(library: Path | None) -> Iterator[Library]:
    with common.existing_library(library) as opened:
        with common.progress_display() as listener:
            opened.words.learn(listener)
        yield opened


def _as_line(word: Word) -> str:
    return f"{word.pictures:>7,}  {word.clarity:4.1f}  {word.text}{'  (tag)' * word.is_tag}"
