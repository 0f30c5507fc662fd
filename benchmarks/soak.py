"""Check that memory stays flat while many files are indexed.

python benchmarks/soak.py MODEL
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import psutil
from PIL import Image

from desktop_cir import Library
from desktop_cir.progress import Progress

SUFFIXES = (".jpg", ".jpg", ".png", ".webp", ".tif", ".gif")
# A leak of one thumbnail or one picture's pixels for each file is well above this.
MAX_BYTES_PER_FILE = 1000


def draw_pictures(folder: Path, count: int) -> None:
    random = np.random.default_rng(0)
    for number in range(count):
        path = folder / str(number // 500) / f"{number}{SUFFIXES[number % len(SUFFIXES)]}"
        path.parent.mkdir(parents=True, exist_ok=True)
        blocks = Image.fromarray(random.integers(0, 256, (6, 8, 3), np.uint8))
        size = tuple(random.integers(64, 256, 2))
        blocks.resize(size, Image.Resampling.NEAREST).save(path)


def resident_bytes() -> int:
    """Of the indexer and its decoding processes together."""
    indexer = psutil.Process()
    return sum(each.memory_info().rss for each in (indexer, *indexer.children(recursive=True)))


@click.command()
@click.argument("model")
@click.option("--files", default=20_000)
@click.option("--device", default="auto")
def main(model: str, files: int, device: str) -> None:
    samples: dict[int, tuple[int, int]] = {}

    def sample_each_tenth(progress: Progress) -> None:
        tenth = 10 * progress.done // files
        if progress.stage == "encode" and tenth and tenth not in samples:
            samples[tenth] = progress.done, resident_bytes()
            click.echo(f"{progress.done:>7,} files  {samples[tenth][1] / 1e6:6.1f} MB")

    with TemporaryDirectory() as work, Library(Path(work, "library")) as library:
        draw_pictures(Path(work, "pictures"), files)
        library.index(
            [Path(work, "pictures")], model=model, device=device, listener=sample_each_tenth
        )

    done, memory = np.array(list(samples.values())).T
    bytes_per_file = np.polyfit(done, memory, deg=1)[0]
    click.echo(f"Growth after the first tenth: {bytes_per_file:,.0f} bytes a file")
    sys.exit(bool(bytes_per_file > MAX_BYTES_PER_FILE))


if __name__ == "__main__":
    main()
