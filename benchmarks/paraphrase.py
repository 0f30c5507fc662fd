"""Say a file of template searches over clothes again, in words that the ranker was not tuned on.

python benchmarks/paraphrase.py CLOTHES/searches.jsonl > paraphrased.jsonl
"""

import json
import random
import sys
from pathlib import Path

from wordings import UNSEEN

MOVES = {
    "change": ["colour"],
    "replace": ["colour", "correct"],
    "negate": ["not"],
    "remember": ["colour", "subject"],
    "keep": ["keep"],
}
TEMPLATE_WORDS = (
    "actually anything as but change color colour in instead it make no not same the to"
)

file, choose = Path(sys.argv[1]).resolve(), random.Random(0).choice
for line in file.read_text().splitlines():
    search = json.loads(line)
    if search["kind"] not in MOVES:
        continue
    for step, move in zip(search["rounds"], MOVES[search["kind"]], strict=True):
        (value,) = set(step["text"].split()) - set(TEMPLATE_WORDS.split())
        step["text"] = choose(UNSEEN[move]).format(value)
    search["rounds"][0]["image"] = str(file.parent / search["rounds"][0]["image"])
    search["relevant"] = [str(file.parent / path) for path in search["relevant"]]
    print(json.dumps(search))
