from dataclasses import asdict
from pathlib import Path

import click

from desktop_cir.cli import common
from desktop_cir.library.fields import FieldSummary

SHOWN_VALUES = 5
SHOWN_LENGTH = 30


@click.command()
@common.library_option
@common.json_option
def fields(library: Path | None, as_json: bool) -> None:
    """List what --where can filter on, with ranges and the commonest values.

    Example: desktop-cir fields --json
    """
    with common.existing_library(library) as opened:
        found = opened.fields()
    width = max((len(each.name) for each in found), default=0)
    lines = (f"{each.name:{width}}  {_describe(each)}" for each in found)
    common.report(as_json, {"fields": [asdict(each) for each in found]}, lines)


def _describe(summary: FieldSummary) -> str:
    if summary.kind == "colour":
        return "any colour in hex, such as #7A1F2B"
    if summary.kind in ("number", "date"):
        return " to ".join(
            str(end).removesuffix(".0") for end in (summary.minimum, summary.maximum)
        )
    values = [f"{value[:SHOWN_LENGTH]} ({count:,})" for value, count in summary.values]
    return ", ".join(values[:SHOWN_VALUES] + ["…"] * (len(values) > SHOWN_VALUES))
