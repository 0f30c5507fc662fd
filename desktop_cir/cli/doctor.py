from dataclasses import asdict
from pathlib import Path

import click

from desktop_cir.api import library_folder
from desktop_cir.cli import common
from desktop_cir.errors import CirError
from desktop_cir.logs import log_file


@click.command()
@common.library_option
@common.json_option
def doctor(library: Path | None, as_json: bool) -> None:
    """Check the device, the runtime, the model, the library and the window, and name any cure.

    Example: desktop-cir doctor
    """
    from desktop_cir.checkup import check_up  # Here, so that other verbs start without it.

    findings = check_up(library_folder(library))
    lines = [f"{'!' if e.is_problem else ' '} {e.subject:9}{e.text}" for e in findings]
    reply = {"findings": [*map(asdict, findings)], "log": log_file()}
    common.report(as_json, reply, [*lines, f"  {'Log':9}{log_file()}"])
    if problems := [each.subject for each in findings if each.is_problem]:
        raise CirError(f"Needs attention: {', '.join(problems)}.")
