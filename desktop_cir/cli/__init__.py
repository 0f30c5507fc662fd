"""The commands. Each verb is a module that calls the API and prints."""

import io
import sys

import click

from desktop_cir.cli.backup import backup
from desktop_cir.cli.catalog import catalog
from desktop_cir.cli.compare import compare
from desktop_cir.cli.completion import completion
from desktop_cir.cli.curation import collection, tag
from desktop_cir.cli.doctor import doctor
from desktop_cir.cli.duplicates import duplicates
from desktop_cir.cli.evaluate import evaluate
from desktop_cir.cli.export import export
from desktop_cir.cli.fields import fields
from desktop_cir.cli.folders import folders
from desktop_cir.cli.ignore import ignore
from desktop_cir.cli.index import index
from desktop_cir.cli.labels import labels
from desktop_cir.cli.models import models
from desktop_cir.cli.purge import purge
from desktop_cir.cli.rate import rate
from desktop_cir.cli.restore import restore
from desktop_cir.cli.root import cli
from desktop_cir.cli.search import search
from desktop_cir.cli.status import status
from desktop_cir.cli.train import train
from desktop_cir.cli.versions import versions
from desktop_cir.cli.window import window
from desktop_cir.cli.words import words
from desktop_cir.errors import CirError
from desktop_cir.logs import start_logging

for command in (
    window,
    index,
    status,
    search,
    fields,
    evaluate,
    catalog,
    folders,
    ignore,
    collection,
    tag,
    rate,
    duplicates,
    export,
    words,
    labels,
    train,
    compare,
    versions,
    backup,
    restore,
    purge,
    models,
    doctor,
    completion,
):
    cli.add_command(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # File names need not be text.
    start_logging()
    try:
        cli(prog_name="desktop-cir", standalone_mode=False)
    except CirError as error:
        _fail(str(error), 1)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "desktop-cir"
        _fail(f"{error.format_message()} See `{command} --help`.", 2)
    except click.Abort:
        _fail("Stopped. What was finished is kept.", 130)


def _fail(message: str, status: int) -> None:
    click.echo(" ".join(message.splitlines()), err=True)
    sys.exit(status)
