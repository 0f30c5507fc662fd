from pathlib import Path
from typing import Any

import click

from desktop_cir.cli import common
from desktop_cir.encoders import carrying, store
from desktop_cir.encoders.checkpoints import DEFAULT_FINGERPRINT, DEFAULT_MODEL
from desktop_cir.encoders.model import Model
from desktop_cir.library.database import storage_advice


@click.group()
def models() -> None:
    """Download models, list them, and carry them to a computer that is never online.

    Example: desktop-cir models list
    """


@models.command("list")
@common.json_option
def list_models(as_json: bool) -> None:
    """List the models that are ready to run.

    Example: desktop-cir models list
    """
    with storage_advice(store.models_folder()):
        found = [*map(_fields, store.all_installed())]
    lines = [*map(_line, found)] or ["None yet. Run `desktop-cir models download`."]
    common.report(as_json, {"folder": store.models_folder(), "models": found}, lines)


@models.command()
@click.argument("name", default=DEFAULT_MODEL)
@common.json_option
def download(name: str, as_json: bool) -> None:
    """Download a model, or the default one, and prepare it for this computer.

    Example: desktop-cir models download
    """
    with storage_advice(store.models_folder()), common.progress_display() as listener:
        fields = _fields(store.install(name, listener))
    common.report(as_json, fields, [f"Ready: {_line(fields)}"])


@models.command()
@click.argument("folder", type=common.PATH)
@click.option("--model", default=DEFAULT_MODEL, help="A hub name or a folder, if not the default.")
@common.json_option
def export(folder: Path, model: str, as_json: bool) -> None:
    """Copy a model's original files into a new FOLDER.

    Example: desktop-cir models export /media/usb/model
    """
    with storage_advice(folder), common.progress_display() as listener:
        carrying.export(model, folder, listener)
    done = f"Wrote {folder}. On the other computer, give it to `desktop-cir models install`."
    common.report(as_json, {"folder": folder.absolute()}, [done])


@models.command()
@click.argument("folder", type=common.PATH)
@common.json_option
def install(folder: Path, as_json: bool) -> None:
    """Copy in the model in FOLDER and prepare it, with no network.

    Example: desktop-cir models install /media/usb/model
    """
    with storage_advice(store.models_folder()), common.progress_display() as listener:
        fields = _fields(carrying.install_copy(folder, listener))
    common.report(as_json, fields, [f"Ready: {_line(fields)}"])


def _fields(model: Model) -> dict[str, Any]:
    return {
        "source": model.source,
        "fingerprint": model.fingerprint,
        "default": model.fingerprint == DEFAULT_FINGERPRINT,
        "trained": model.extension is not None,
        "precision": model.image_precision,
        "megabytes": sum(file.stat().st_size for file in model.folder.iterdir()) // 10**6,
    }


def _line(fields: dict[str, Any]) -> str:
    notes = [name for name in ("default", "trained") if fields[name]]
    details = ", ".join([*notes, fields["precision"], f"{fields['megabytes']:,} MB"])
    return f"{fields['source']} ({details})"
