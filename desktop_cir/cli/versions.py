import time
from pathlib import Path
from typing import Any

import click

from desktop_cir.api import Library
from desktop_cir.cli import common
from desktop_cir.library.versions import Version
from desktop_cir.progress import Listener


@click.group()
def versions() -> None:
    """List trained versions, switch between them, and move them between libraries.

    Example: desktop-cir versions use 2
    """


@versions.command("list")
@common.library_option
@common.json_option
def list_versions(library: Path | None, as_json: bool) -> None:
    """List the versions. A star marks the active one.

    Example: desktop-cir versions list
    """
    with common.existing_library(library) as opened:
        found, active = opened.versions.all(), opened.versions.active()
    rows = {version.number: _line(version) for version in found} | {0: "untrained"}
    common.report(
        as_json,
        {"active": active, "versions": [_fields(version) for version in found]},
        (f"{'*' if number == active else ' '} {number:3}  {row}" for number, row in rows.items()),
    )


@versions.command()
@click.argument("number", type=int)
@common.library_option
@common.json_option
def use(number: int, library: Path | None, as_json: bool) -> None:
    """Switch to a version. 0 is the untrained one.

    Example: desktop-cir versions use 0
    """
    with common.existing_library(library) as opened, common.progress_display() as listener:
        opened.versions.use(number, listener=listener)
        _settle(opened, listener)
    _report_active(as_json, number)


@versions.command()
@common.library_option
@common.json_option
def back(library: Path | None, as_json: bool) -> None:
    """Roll back to the version that was active before.

    Example: desktop-cir versions back
    """
    with common.existing_library(library) as opened, common.progress_display() as listener:
        number = opened.versions.roll_back(listener=listener)
        _settle(opened, listener)
    _report_active(as_json, number)


@versions.command()
@click.argument("number", type=int)
@click.argument("file", type=common.PATH)
@common.library_option
@common.json_option
def export(number: int, file: Path, library: Path | None, as_json: bool) -> None:
    """Write a version to a new file.

    Example: desktop-cir versions export 2 shoes.zip
    """
    with common.existing_library(library) as opened:
        opened.versions.export(number, file)
    common.report(as_json, {"file": file.absolute()}, [f"Wrote {file}."])


@versions.command("import")
@click.argument("file", type=common.PATH)
@common.library_option
@common.json_option
def import_version(file: Path, library: Path | None, as_json: bool) -> None:
    """Add an exported version and switch to it.

    Example: desktop-cir versions import shoes.zip
    """
    with common.existing_library(library) as opened, common.progress_display() as listener:
        version = opened.versions.import_file(file, listener=listener)
        _settle(opened, listener)
    _report_active(as_json, version.number)


@versions.command()
@click.argument("number", type=int)
@common.library_option
@common.json_option
def delete(number: int, library: Path | None, as_json: bool) -> None:
    """Delete a version that is not in use.

    Example: desktop-cir versions delete 1
    """
    with common.existing_library(library) as opened:
        opened.versions.delete(number)
    common.report(as_json, {"deleted": number}, [f"Deleted version {number}."])


def _settle(opened: Library, listener: Listener) -> None:
    if opened.versions.is_waiting():
        opened.index(listener=listener)


def _report_active(as_json: bool, number: int) -> None:
    common.report(as_json, {"active": number}, [f"Version {number} is active."])


def _line(version: Version) -> str:
    day = time.strftime("%Y-%m-%d %H:%M", time.localtime(version.created))
    return f"{version.method:12}{day}  {version.report['message']}"


def _fields(version: Version) -> dict[str, Any]:
    return {**version.report, "version": version.number, "created": version.created}
