from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from rich import filesize

from desktop_cir.cli import common
from desktop_cir.search.duplicate_groups import DuplicateGroup
from desktop_cir.search.wire import write_picture


@click.command()
@common.library_option
@common.json_option
def duplicates(library: Path | None, as_json: bool) -> None:
    """List exact and near copies, the largest first in each group. Nothing is deleted.

    Example: desktop-cir duplicates --json
    """
    with common.existing_library(library) as opened, common.progress_display() as listener:
        groups = opened.duplicates(listener)
    spare = filesize.decimal(sum(group.spare_bytes for group in groups))
    lines = [line for group in groups for line in _lines(group)]
    lines.append(f"Groups: {len(groups):,}. The further copies take up {spare}.")
    common.report(as_json, {"groups": [_as_json(group) for group in groups]}, lines)


def _as_json(group: DuplicateGroup) -> dict[str, Any]:
    results = [
        write_picture(each)
        | {"width": each.facts.width, "height": each.facts.height, "size": each.size}
        for each in group.pictures
    ]
    return {"exact": group.is_exact, "spare_bytes": group.spare_bytes, "results": results}


def _lines(group: DuplicateGroup) -> Iterator[str]:
    for picture in group.pictures:
        yield f"{picture.facts.width:>6} x {picture.facts.height:<6}  {picture.path}"
        yield from (f"{'the same':>15}  {copy}" for copy in picture.copies)
    yield ""
