"""Score the same searches in libraries that were indexed at the normal and at the fast speed.

    python benchmarks/fast_speed.py DATA WORK [photos|shoes...]

DATA and WORK are those of quality.py.
"""

import sys
from pathlib import Path

from quality import PICTURES, report

from desktop_cir import Library

SETS = {"photos": ("searches.jsonl", "recall@1"), "shoes": ("test.jsonl", "recall@10")}

data, work = (Path(argument).resolve() for argument in sys.argv[1:3])
for name in sys.argv[3:] or SETS:
    file, measure = SETS[name]
    for speed, folder in (("fast", f"{name}-fast"), ("normal", name)):
        with Library(work / folder) as library:
            library.index([data / name / PICTURES[name]], device="cpu", speed=speed)
            report(library, f"{name}, {speed}", data / name / file, [measure])
