"""Time whole commands beside rclip's, and take the peak memory of each with its children.

    python benchmarks/peer.py index RCLIP MODEL FOLDER...
    python benchmarks/peer.py large RCLIP MODEL LIBRARY

RCLIP is its program, and MODEL a data folder of its own that holds its model; random weights time
the same. `index` starts both from nothing. `large` rescans and searches a LIBRARY from
large_library.py, after listing the same files in rclip's database with random vectors.
"""

import contextlib
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from desktop_cir import Library
from desktop_cir.encoders import store as models
from desktop_cir.progress import ignore
from desktop_cir.search.concepts import prepare_concepts

OURS = (sys.executable, "-m", "desktop_cir")
QUERY, REPEATS = "a red chair", 5


def megabytes(process):
    """Resident, with pages that the processes share counted in each."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total / 1e6


def timed(*command, **options):
    started, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(command, **quiet, **options) as process:
        due = started + 0.5
        while process.poll() is None:
            time.sleep(0.005)
            if time.perf_counter() > due:
                peak, due = max(peak, megabytes(process)), due + 0.5
        assert process.returncode == 0, command
    return time.perf_counter() - started, peak


@contextlib.contextmanager
def fresh_rclip(program, model):
    with tempfile.TemporaryDirectory() as data:
        for entry in Path(model).resolve().iterdir():
            Path(data, entry.name).symlink_to(entry)
        switches = {"RCLIP_DATADIR": data, "HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}

        def run(folder, *options):
            return timed(program, QUERY, *options, cwd=folder, env=os.environ | switches)

        yield run, Path(data, "db.sqlite3")


def index(program, model, *folders):
    prepare_concepts(models.install())
    models.fast_tower(models.install(), ignore)
    for folder in folders:
        count = len(list(Path(folder).rglob("*.jpg")))
        with fresh_rclip(program, model) as (rclip, _):
            theirs, peak = rclip(folder)
        print(f"{folder}: {count} files\n  rclip   {count / theirs:5.1f} a second, {peak:.0f} MB")
        for speed in ("normal", "fast"):
            with tempfile.TemporaryDirectory() as library:
                options = ("--library", library, "--device", "cpu", "--speed", speed)
                ours, peak = timed(*OURS, "index", folder, *options)
            print(f"  {speed:7} {count / ours:5.1f} a second, {peak:.0f} MB, {theirs / ours:.2f}x")


def list_in(database, folder):
    random, stats = (
        np.random.default_rng(0),
        ((path, path.stat()) for path in folder.rglob("*.jpg")),
    )
    with contextlib.closing(sqlite3.connect(database)) as db, db:
        db.executemany(
            "INSERT INTO images (filepath, modified_at, size, vector) VALUES (?, ?, ?, ?)",
            (
                (str(path), stat.st_mtime, stat.st_size, random.random(512, np.float32).tobytes())
                for path, stat in stats
            ),
        )


def large(program, model, library):
    with Library(library) as opened:
        (folder,) = opened.folders()
        assert opened.index() == 0
    with fresh_rclip(program, model) as (rclip, database):
        rclip(folder, "--no-indexing")
        list_in(database, folder)
        commands = {
            "rclip, search": lambda: rclip(folder, "--no-indexing"),
            "rclip, rescan and search": lambda: rclip(folder),
            "search": lambda: timed(*OURS, "search", QUERY, "--top", "10", "--library", library),
            "rescan": lambda: timed(*OURS, "index", "--library", library),
        }
        seconds = [[command()[0] for command in commands.values()] for _ in range(REPEATS)]
    for title, times in zip(commands, zip(*seconds, strict=True), strict=True):
        print(f"{title:26}{statistics.median(times):.2f} s")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    {"index": index, "large": large}[sys.argv[1]](*sys.argv[2:])
