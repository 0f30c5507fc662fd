"""Kill the indexer at random moments, and check that nothing is lost.

    python benchmarks/kills.py MODEL

Rounds alternate between a first run and an update after moves, edits and deletions. Each round is
killed again and again until a run finishes, and is then compared with a run that was left alone.
"""

import itertools
import random
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import psutil
from PIL import Image

from desktop_cir import Library
from desktop_cir.encoders import store as models
from desktop_cir.library import snapshots
from desktop_cir.library.store import Store

MAX_SECONDS_REDONE = 3

# The real command, which also prints the size of each batch before encoding it.
INDEXER = """
from desktop_cir.cli import main
from desktop_cir.encoders.cpu import CpuImageEncoder as Encoder
encode = Encoder.__call__
Encoder.__call__ = lambda self, batch: print(len(batch), flush=True) or encode(self, batch)
main()
"""
STATE = (
    "SELECT path, digest, problem, offline FROM files",
    """SELECT digest, page, hidden, jpeg, vector FROM pictures
    LEFT JOIN thumbnails ON thumbnails.picture_id = pictures.id
    LEFT JOIN vectors ON vectors.picture_id = pictures.id""",
    "SELECT grouping_id, position, digest, page FROM members",
)


@dataclass
class Tally:
    redone: list[int] = field(default_factory=list)  # pictures, for each kill
    processes_left: int = 0
    rounds: int = 0
    rounds_that_differ: int = 0


def draw(path: Path, seed: int) -> None:
    blocks = np.random.default_rng(seed).integers(0, 256, (6, 8, 3), np.uint8)
    Image.fromarray(blocks).resize((640, 480), Image.Resampling.BICUBIC).save(path)


def prepare(work: Path, model: str, count: int) -> None:
    """Leave a folder of pictures, and a library "outdated" that knows how it was earlier."""
    (work / "pictures" / "moved").mkdir(parents=True)
    files = [work / "pictures" / f"{number}.jpg" for number in range(count)]
    earlier = files[: count // 2]
    for seed, file in enumerate(earlier):
        draw(file, seed)
    with Library(work / "outdated") as library:
        library.index([work / "pictures"], model=model, device="cpu")
        library.collections.add("Board", earlier)
    for seed, file in enumerate([*files[count // 2 :], *earlier[::5]], count):
        draw(file, seed)
    for file in earlier[1::5]:
        file.rename(file.parent / "moved" / file.name)
    for file in earlier[2::5]:
        file.unlink()
    for file in earlier[3::5]:
        shutil.copy(file, file.with_stem(f"{file.stem} copy"))
    (work / "pictures" / "broken.jpg").write_bytes(b"\xff\xd8\xff")


def start_round(work: Path, start: str) -> None:
    shutil.rmtree(work / "library", ignore_errors=True)
    if start == "outdated":
        shutil.copytree(work / "outdated", work / "library")


def index(work: Path, model: str, seconds: float | None) -> tuple[bool, int, int]:
    """Whether the run was killed, the pictures that it began to encode, and processes left."""
    options = ["--model", model, "--device", "cpu", "--library", str(work / "library")]
    indexer = subprocess.Popen(
        [sys.executable, "-c", INDEXER, "index", str(work / "pictures"), *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    children = []
    try:
        output = indexer.communicate(timeout=seconds)[0]
    except subprocess.TimeoutExpired:
        children = psutil.Process(indexer.pid).children(recursive=True)
        indexer.kill()
        output = indexer.communicate()[0]
    else:
        if indexer.returncode:
            raise click.ClickException("A run that was not killed failed.")
    left = children
    deadline = time.monotonic() + 5
    while (left := list(filter(is_running, left))) and time.monotonic() < deadline:
        time.sleep(0.02)
    encoded = sum(int(line) for line in output.splitlines() if line.isdigit())
    return bool(indexer.returncode), encoded, len(left)


def is_running(process: psutil.Process) -> bool:
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def stored_vectors(work: Path) -> int:
    """Opens the library, which has to be sound."""
    store = Store(work / "library")
    for check, sound in (("integrity_check", [("ok",)]), ("foreign_key_check", [])):
        if store.db.execute(f"PRAGMA {check}").fetchall() != sound:
            raise click.ClickException(f"The library fails SQLite's {check}.")
    count = store.db.table("vectors").count
    store.close()
    return count


def end_state(work: Path) -> list[object]:
    store = Store(work / "library")
    space = store.spaces.serving()
    snapshot = space and snapshots.latest(store, space)
    has_graph = bool(snapshot and snapshot.load_graph())
    tables = [set(store.db.execute(query)) for query in STATE]
    store.close()
    return [*tables, has_graph, len(list(store.cache_folder.iterdir()))]


@click.command()
@click.argument("model")
@click.option("--kills", default=50)
@click.option("--pictures", default=1000)
@click.option("--seed", default=0)
def main(model: str, kills: int, pictures: int, seed: int) -> None:
    models.install(model)
    moments, tally = random.Random(seed), Tally()
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        prepare(work, model, pictures)
        clean = {}
        for start in ("outdated", "empty"):
            start_round(work, start)
            began = time.monotonic()
            encoded = index(work, model, None)[1]
            seconds = time.monotonic() - began
            clean[start] = end_state(work)

        for start in itertools.cycle(clean):
            if len(tally.redone) == kills:
                break
            start_round(work, start)
            stored, was_killed = (stored_vectors(work) if start == "outdated" else 0), True
            while was_killed:
                moment = moments.uniform(0, seconds / 2) if len(tally.redone) < kills else None
                was_killed, begun, left = index(work, model, moment)
                before, stored = stored, stored_vectors(work)
                tally.redone += [begun - (stored - before)] if was_killed else []
                tally.processes_left += left
            tally.rounds += 1
            tally.rounds_that_differ += end_state(work) != clean[start]

    click.echo(f"Kills, after each of which the library opened and was sound: {len(tally.redone)}")
    click.echo(f"Pictures encoded again: {sum(tally.redone)}, at most {max(tally.redone)} a kill")
    click.echo(f"Processes left running: {tally.processes_left}")
    click.echo(f"End states unlike a clean run's: {tally.rounds_that_differ} of {tally.rounds}")
    is_too_much = max(tally.redone) > MAX_SECONDS_REDONE * encoded / seconds
    sys.exit(bool(is_too_much or tally.processes_left or tally.rounds_that_differ))


if __name__ == "__main__":
    main()
