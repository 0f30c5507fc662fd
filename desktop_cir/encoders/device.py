"""Choose where pictures are encoded, and say why a GPU is not used."""

import platform
import re
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from importlib import metadata

import psutil

from desktop_cir.errors import CirError

_process = psutil.Process()
CORES: int = (
    len(_process.cpu_affinity()) if hasattr(_process, "cpu_affinity") else psutil.cpu_count()
)


@dataclass(frozen=True)
class Device:
    kind: str  # as torch names it: "cpu", "mps", "cuda:0"
    name: str
    why_no_gpu: str = ""


@cache
def choose_device(wish: str = "auto") -> Device:
    """The GPU if one works, else the CPU. A GPU that was asked for by name has to work."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", wish):
        raise CirError(f"There is no device {wish!r}. Choose auto, cpu, cuda, cuda:N or mps.")
    if wish == "cpu":
        return _cpu("The CPU was chosen.")
    if wish == "auto" and not _may_have_gpu():
        return _cpu("No NVIDIA or Apple GPU was found.")
    if wish == "auto":
        return _gpu("mps" if sys.platform == "darwin" else "cuda")
    device = _gpu(wish)
    if device.why_no_gpu:
        raise CirError(f"Cannot use {wish}. {device.why_no_gpu} Or pass --device cpu.")
    return device


def may_use_gpu(wish: str) -> bool:
    """A guess at `choose_device` that takes no time."""
    if wish != "auto":
        return wish != "cpu"
    return _may_have_gpu() and not metadata.version("torch").endswith("+cpu")


def _cpu(why_no_gpu: str) -> Device:
    return Device("cpu", f"CPU, {CORES} {'thread' if CORES == 1 else 'threads'}", why_no_gpu)


def _may_have_gpu() -> bool:
    """A look that spares most machines the seconds that importing torch takes."""
    apple = sys.platform == "darwin" and platform.machine() == "arm64"
    return apple or bool(shutil.which("nvidia-smi")) or "rocm" in metadata.version("torch")


def _gpu(kind: str) -> Device:
    import torch

    if kind == "mps":
        if not torch.backends.mps.is_available():
            return _cpu("PyTorch finds no Apple GPU, which needs Apple silicon and a recent macOS.")
        return Device(kind, "Apple GPU")
    if not torch.backends.cuda.is_built():  # type: ignore[no-untyped-call]
        return _cpu("This PyTorch was built without CUDA. Delete .venv and run run.py again.")
    if not torch.cuda.is_available():
        return _cpu("PyTorch cannot reach the GPU. Update the NVIDIA driver.")
    try:
        # A card that is too old for this build only fails when it is given work.
        (torch.ones(1, device=kind, dtype=torch.float16) * 2).cpu()
    except RuntimeError as error:
        return _cpu(f"The GPU refused work: {str(error).splitlines()[0]}.")
    return Device(kind, torch.cuda.get_device_name(kind))
