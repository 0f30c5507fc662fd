"""Say template searches over clothes again, in words that the ranker was not tuned on."""

import random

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


def paraphrased(searches):
    choose = random.Random(0).choice
    for search in searches:
        if search["kind"] not in MOVES:
            continue
        rounds = []
        for step, move in zip(search["rounds"], MOVES[search["kind"]], strict=True):
            (value,) = set(step["text"].split()) - set(TEMPLATE_WORDS.split())
            rounds.append({**step, "text": choose(UNSEEN[move]).format(value)})
        yield {**search, "rounds": rounds}
