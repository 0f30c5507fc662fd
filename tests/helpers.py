import json
import subprocess
import sys

import numpy as np
from PIL import Image


def write_picture(path, seed, size=(96, 64)):
    """Coloured blocks. The same seed, size and suffix give the same bytes."""
    blocks = np.random.default_rng(seed).integers(0, 256, (4, 4, 3), np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(blocks).resize(size, Image.Resampling.NEAREST).save(path)
    return path


def command(*arguments):
    return [sys.executable, "-m", "desktop_cir", *map(str, arguments)]


def run(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, **options)


def run_json(*arguments):
    finished = run(*arguments, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)
