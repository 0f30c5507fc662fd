"""Time what has to scale, in a library from large_library.py. Compare two sizes of it.

    python benchmarks/growth.py LIBRARY FOLDER [index|caches|filters|export|duplicates...]

`index` adds FOLDER, which must be new to the library, and removes it again. Its rate is that of
reading and encoding; the whole time includes checking every other file. `caches` deletes
the caches and runs `index`, which is the most that the indexer ever holds. Memory is the peak.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from peer import OURS, timed

from desktop_cir import Library
from desktop_cir.library.layout import CACHE_FOLDER

FILTERS = (["width>=3900"], ["taken>=2024", "rating>=4"], ["keyword=word7"], ["colour=#7A1F2B"])
EXPORTED = ["width<535"]  # a hundredth of the library


def seconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def index(library, folder):
    reports = []
    whole = seconds(lambda: library.index([folder], device="cpu", listener=reports.append))
    rate = [each for each in reports if each.stage == "encode"][-1].rate
    library.remove_folder(folder)
    return f"{rate:.1f} a second, {whole:.0f} s in all"


def caches(library, _):
    shutil.rmtree(library.folder / CACHE_FOLDER)
    took, peak = timed(*OURS, "index", "--library", library.folder)
    return f"{took:.0f} s, {peak:.0f} MB"


def filters(library, _):
    times = (median(seconds(library.browse, where) for _ in range(3)) for where in FILTERS)
    return ", ".join(f"{w[0]} {1000 * t:.0f} ms" for w, t in zip(FILTERS, times, strict=True))


def export(library, _):
    ids = library.browse(EXPORTED).tolist()
    with tempfile.TemporaryDirectory() as out:
        took = seconds(
            lambda: library.export.write(library.export.entries(ids), Path(out, "t.csv"))
        )
    return f"{len(ids):,} rows in {took:.2f} s"


def duplicates(library, _):
    took, peak = timed(*OURS, "duplicates", "--library", library.folder)
    return f"{took:.0f} s, {peak:.0f} MB"


if __name__ == "__main__":
    parts = {each.__name__: each for each in (index, caches, filters, export, duplicates)}
    with Library(sys.argv[1]) as opened:
        for name in sys.argv[3:] or parts:
            print(f"{name:12}{parts[name](opened, Path(sys.argv[2]).resolve())}", flush=True)
