from pathlib import Path
from typing import Any

import click

from desktop_cir.api import Library
from desktop_cir.cli import common
from desktop_cir.errors import CirError
from desktop_cir.search.request import Round

PROBLEMS_SHOWN = 20


@click.group()
def labels() -> None:
    """Keep the examples that training learns from: a search, and the picture that it was after."""


@labels.command("list")
@common.library_option
@common.json_option
def list_all(library: Path | None, as_json: bool) -> None:
    """Print every label with its id, newest first.

    Example: desktop-cir labels list
    """
    with common.existing_library(library) as opened:
        found = opened.labels.described(opened.labels.all())
    common.report(as_json, {"labels": found}, map(_as_line, found))


@labels.command()
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@click.option("--image", "--reference", type=common.PATH, help="The reference picture.")
@click.option("--target", type=common.PATH, required=True, help="The picture to be found.")
@click.option("--dislike", type=common.PATH, multiple=True, help="A near miss. Repeat for more.")
@common.library_option
@common.json_option
def add(
    texts: tuple[str, ...],
    image: Path | None,
    target: Path,
    dislike: tuple[Path, ...],
    library: Path | None,
    as_json: bool,
) -> None:
    """Say which picture a search should find. Each TEXT is a round.

    Example: desktop-cir labels add "in red" --image boot.jpg --target red-boot.jpg
    """
    first, *later = texts or ("",)
    rounds = [Round(image=image, text=first, dislike=dislike), *(Round(text=t) for t in later)]
    with common.existing_library(library) as opened:
        label_id = opened.labels.add(rounds, target)
    common.report(as_json, {"id": label_id}, [f"Saved as label {label_id}."])


@labels.command()
@click.argument("label_id", type=int, metavar="ID")
@click.argument("texts", nargs=-1, required=True, metavar="TEXT...")
@common.library_option
@common.json_option
def edit(label_id: int, texts: tuple[str, ...], library: Path | None, as_json: bool) -> None:
    """Reword a label: one TEXT in place of all, or one for each round that has text.

    Example: desktop-cir labels edit 12 "in dark red"
    """
    with common.existing_library(library) as opened:
        edited = opened.labels.edit(label_id, texts if len(texts) > 1 else texts[0])
        (label,) = opened.labels.described([edited])
    common.report(as_json, label, [_as_line(label)])


@labels.command()
@click.argument("ids", type=int, nargs=-1, required=True, metavar="ID...")
@common.library_option
@common.json_option
def delete(ids: tuple[int, ...], library: Path | None, as_json: bool) -> None:
    """Delete labels. Their pictures stay.

    Example: desktop-cir labels delete 12 13
    """
    with common.existing_library(library) as opened:
        if unknown := set(ids).difference(label.id for label in opened.labels.all()):
            raise CirError(f"There is no label {min(unknown)}. `labels list` shows the ids.")
        deleted = len(opened.labels.delete(ids))
    common.report(as_json, {"deleted": deleted}, [f"Deleted: {deleted:,}."])


@labels.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--pictures", type=common.PATH, metavar="DIR", help="Look for the pictures here.")
@click.option("--encoding", help="The file's encoding, if it is not UTF-8.")
@common.library_option
@common.json_option
def import_file(
    file: Path, pictures: Path | None, encoding: str | None, library: Path | None, as_json: bool
) -> None:
    """Add the triplets of a file: JSON Lines, CSV, XLSX, or those of Shoes, FashionIQ or CIRR.

    Bad rows are reported and the rest are kept. Example: desktop-cir labels import triplets.csv
    """
    with Library(library) as opened, common.progress_display() as listener:
        done = opened.labels.import_file(file, pictures, listener, encoding)
    problems = done.problems
    lines = [
        f"Added: {done.added:,}. Known already: {done.known:,}. Bad rows: {len(problems):,}.",
        *(f"Line {line}: {reason}" for line, reason in problems[:PROBLEMS_SHOWN]),
        *(["--json lists them all."] if len(problems) > PROBLEMS_SHOWN else []),
    ]
    common.report(as_json, vars(done) | {"problems": [each._asdict() for each in problems]}, lines)
    if not done.added + done.known:
        raise CirError(f"No row of {file.name} could be used. Mend the rows that are listed.")


@labels.command()
@click.argument("file", type=common.PATH)
@common.library_option
@common.json_option
def export(file: Path, library: Path | None, as_json: bool) -> None:
    """Write the labels to a new file: .jsonl keeps everything, .csv one reference and text each.

    Example: desktop-cir labels export labels.jsonl
    """
    with common.existing_library(library) as opened:
        done = opened.labels.export(file)
    lines = [f"Wrote {file}. Labels: {done.written:,}.", *filter(None, [done.warning])]
    common.report(as_json, {"file": file.absolute(), **vars(done)}, lines)


def _as_line(label: dict[str, Any]) -> str:
    def shown(picture: dict[str, Any]) -> str:
        page = f" (page {picture['page']})" if picture["page"] > 1 else ""
        return f"{picture['path'] or '(file gone)'}{page}"

    reference = [shown(label["reference"])] if label["reference"] else []
    text = [f'"{label["text"]}"'] if label["text"] else []
    search = " + ".join(reference + text) or "(liked pictures)"
    return f"{label['id']:>6}  {search} -> {shown(label['target'])}"
