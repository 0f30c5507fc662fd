"""The options that `train` and `compare` share."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from desktop_cir.cli import common

OPTIONS = (
    click.option("--triplets", type=common.PATH, help="Train on this file, not on the labels."),
    click.option("--pictures", type=common.PATH, metavar="DIR", help="Where its pictures are."),
    click.option("--encoding", help="That file's encoding, if it is not UTF-8."),
    click.option("--optimiser", "--optimizer", help="adamw, radam, sgd or nesterov."),
    click.option("--regularisation", "--regularization", help="none or uncertainty."),
    click.option("--epochs", type=click.IntRange(1), help="Passes over the labels."),
    click.option("--image-encoder", help="library, resnet18, -34, -50, -152, or a folder."),
    click.option("--text-encoder", help="library, lstm, bert, roberta, deberta, or a folder."),
    click.option("--tune", help="How much of those encoders: none, last or all."),
    click.option("--variant", help="Of `hilbert`: full, an ablation, tirg or film."),
    click.option("--seed", default=0, help="The same seed and labels give the same result."),
    common.device_option,
    common.library_option,
    common.json_option,
)


def training_options[F: Callable[..., Any]](command: F) -> F:
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def as_order(flags: dict[str, Any]) -> dict[str, Any]:
    """The trainer's keyword arguments."""
    from trainer import Options  # Here, so that other verbs start without it.

    names = {field.name for field in fields(Options)}
    options = Options(**{name: flags[name] for name in names if flags[name]})
    return {"options": options} | {name: flags[name] for name in flags.keys() - names}
