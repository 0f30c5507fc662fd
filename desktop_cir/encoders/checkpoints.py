"""Find a model's original files. This is the only module that may use the network."""

import hashlib
import json
import os
import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from desktop_cir.encoders.model import BRANCHES
from desktop_cir.errors import CirError
from desktop_cir.progress import Listener, Progress
from desktop_cir.worker import Worker

DEFAULT_MODEL = "google/siglip2-base-patch16-224"
DEFAULT_COMMIT = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
DEFAULT_FINGERPRINT = "7de167df98aba6ed"
DEFAULT_DOWNLOAD_BYTES = 1_540_000_000
LONGEST_WAIT = 24 * 3600  # seconds

FAMILIES = ("clip", "siglip")
SETTINGS_FILES = ["*.json", "*.model", "merges.txt"]
WEIGHT_FILES = ["model*.safetensors", "pytorch_model*.bin"]  # in order of preference
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*(@[\w.-]+)?")


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    source: str
    extension: Path | None = None  # what a trained version adds to it

    @property
    def branches(self) -> Path | None:
        return self.extension if self.extension and self.extension.name == BRANCHES else None

    def weights(self) -> list[Path]:
        found = (sorted(self.folder.glob(pattern)) for pattern in WEIGHT_FILES)
        return next(filter(None, found), [])

    def check_family(self) -> None:
        if (family := self._settings("config.json").get("model_type")) not in FAMILIES:
            raise CirError(
                f"{self.source} is a {family} model. Choose a CLIP or fixed-size SigLIP model."
            )

    def fingerprint(self) -> str:
        self.check_family()
        if not self.weights():
            raise CirError(f"{self.source} has no weights. Copy model.safetensors into it.")
        preprocessing = self._settings("preprocessor_config.json", "processor_config.json")
        whole = hashlib.sha256(json.dumps(preprocessing, sort_keys=True).encode())
        for file in filter(None, [*self.weights(), self.extension]):
            with file.open("rb") as stream:
                whole.update(hashlib.file_digest(stream, "sha256").digest())
        return whole.hexdigest()[:16]

    def _settings(self, *names: str) -> dict[str, Any]:
        name = next((name for name in names if (self.folder / name).exists()), names[0])
        try:
            return dict(json.loads((self.folder / name).read_bytes()))
        except (OSError, ValueError):
            raise CirError(
                f"{self.source} has no readable {name}. Give a whole transformers model folder."
            ) from None


def is_default(source: str) -> bool:
    return source in (DEFAULT_MODEL, f"{DEFAULT_MODEL}@{DEFAULT_COMMIT}")


def bundled_default() -> Path | None:
    """The default model's files, in a bundle that was built with them."""
    folder = Path(sys.prefix, "default-model")
    return folder if folder.is_dir() else None


def obtain(source: str, listener: Listener, *, of_any_family: bool = False) -> Checkpoint:
    """The checkpoint in a folder, or the one with a hub name, which is downloaded once."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        return Checkpoint(folder.resolve(), str(folder.resolve()))
    if not HUB_NAME.fullmatch(source):
        raise CirError(f"There is no model folder {source}. Choose a folder or a hub name.")
    name, _, revision = source.partition("@")
    if is_default(source):
        revision = DEFAULT_COMMIT
        if bundled := bundled_default():
            return Checkpoint(bundled, f"{name}@{revision}")
    # In a child, so that no other process ever loads a network client.
    with Worker() as worker:
        return worker.call(_download, name, revision or None, of_any_family, listener=listener)


def _download(
    name: str, revision: str | None, of_any_family: bool, listener: Listener
) -> Checkpoint:
    import huggingface_hub.constants
    from tqdm import tqdm

    # Proxies are often given a timeout that means "never", on which the hub's client overflows.
    settings = huggingface_hub.constants
    settings.HF_HUB_ETAG_TIMEOUT = min(settings.HF_HUB_ETAG_TIMEOUT, LONGEST_WAIT)
    settings.HF_HUB_DOWNLOAD_TIMEOUT = min(settings.HF_HUB_DOWNLOAD_TIMEOUT, LONGEST_WAIT)

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **{**options, "disable": False, "mininterval": 0.2})

        def display(self, *_: Any, **__: Any) -> None:
            if self.unit == "B" and self.n and self.total:
                done, total = int(self.n), int(self.total)
                rate = done / max(self.format_dict["elapsed"], 1)
                listener(Progress("download", "Downloading the model", done, total, rate))

    def fetch(patterns: list[str], **options: Any) -> Checkpoint:
        folder = Path(
            huggingface_hub.snapshot_download(
                name, revision=revision, allow_patterns=patterns, **options
            )
        )
        return Checkpoint(folder, f"{name}@{folder.name}")

    try:
        cached = fetch(SETTINGS_FILES, local_files_only=True)
        if cached.weights() and not any(map(_is_damaged, cached.weights())):
            return cached
    except OSError:
        pass
    listener(Progress("download", f"Downloading {name}"))
    try:
        checkpoint = fetch(SETTINGS_FILES)
        if not of_any_family:
            checkpoint.check_family()
        for file in filter(_is_damaged, checkpoint.weights()):
            file.resolve().unlink()
            file.unlink()
        # Weights come last, so having them means that the download is complete.
        for pattern in WEIGHT_FILES:
            if fetch([pattern], tqdm_class=Bar).weights():
                return checkpoint
        raise OSError("no weights arrived")
    except CirError:
        raise
    except Exception as error:  # The hub client lets its HTTP library's errors through.
        cause = textwrap.shorten(str(error), 160, placeholder="…").rstrip(".") or repr(error)
        raise CirError(
            f"Could not download {name} ({cause}). Check the name, the connection and the free "
            "disk space and try again, or copy the model's folder here and choose it as the model."
        ) from None


def _is_damaged(file: Path) -> bool:
    """Where the hub's cache uses links, it names each large file after its SHA-256."""
    promised = Path(os.readlink(file)).name if file.is_symlink() else ""  # noqa: PTH115
    if not re.fullmatch("[0-9a-f]{64}", promised) or not file.exists():
        return False
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() != promised
