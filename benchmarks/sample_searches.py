"""Write the sample library and judged searches over it, in three wordings.

    python benchmarks/sample_searches.py OUT
    desktop-cir index OUT/pictures --library OUT/library
    desktop-cir evaluate OUT/unseen.jsonl --library OUT/library

The right answers follow from how each picture was drawn.
"""

import random
import sys
from pathlib import Path

from data_files import write_searches
from wordings import WORDINGS

from desktop_cir import sample

SEARCHES_PER_KIND = 60


def judged_searches(wording):
    choose, products = random.Random(0).choice, sample.products()
    phrase = random.Random(0).choice
    plain = [product for product in products if product.pattern == "plain"]
    colours, kinds = sorted({p.colour for p in plain}), sorted({p.kind for p in plain})
    patterned = [product for product in products if product.pattern != "plain"]
    detailed = [product for product in plain if len(product.details) == 1]

    def say(move, value):
        return phrase(wording[move]).format(value)

    def having(kind, colour, details=None):
        found = (p for p in products if (p.kind, p.colour) == (kind, colour))
        return [p for p in found if details is None or (p in plain and p.details == details)]

    def other(values, *taken):
        return choose([value for value in values if value not in taken])

    for _ in range(SEARCHES_PER_KIND):
        start, fancy, printed = choose(plain), choose(detailed), choose(patterned)
        colour, kind = other(colours, start.colour), other(kinds, start.kind)
        second, detail = other(colours, start.colour, colour), fancy.details[0]
        bare, recolour = having(fancy.kind, fancy.colour, ()), say("colour", colour)
        new, newer = other(colours, fancy.colour), other(colours, fancy.colour)
        siblings = [p for p in products if p.kind == start.kind and p.colour != start.colour]
        alike = [p for p in patterned if (p.kind, p.pattern) == (printed.kind, printed.pattern)]
        cases = {
            "change": (start, [recolour], having(start.kind, colour)),
            "replace": (start, [recolour, say("correct", second)], having(start.kind, second)),
            "negate": (start, [say("not", start.colour)], siblings),
            "remember": (start, [recolour, say("subject", kind)], having(kind, colour)),
            "keep": (start, [say("keep", kind)], having(kind, start.colour)),
            "pattern": (
                choose(having(printed.kind, new, ()) or plain),
                [say("pattern", printed.pattern)],
                alike,
            ),
            "add": (
                bare[0],
                [say("with", detail)],
                [p for p in detailed if (p.kind, p.details) == (fancy.kind, fancy.details)],
            ),
            "three rounds": (
                fancy,
                [say("colour", new), say("without", detail), say("correct", newer)],
                having(fancy.kind, newer, ()),
            ),
        }
        for name, (reference, texts, relevant) in cases.items():
            rounds = [{"text": text} for text in texts]
            rounds[0]["image"] = f"pictures/{reference.image}"
            if relevant:
                paths = [f"pictures/{product.image}" for product in relevant]
                yield {"kind": name, "rounds": rounds, "relevant": paths}


if __name__ == "__main__":
    out = Path(sys.argv[1])
    sample.write_sample(out / "pictures")
    for name, wording in WORDINGS.items():
        write_searches(out / f"{name}.jsonl", judged_searches(wording))
