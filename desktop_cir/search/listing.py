"""From ranked rows to results: one for each file, and when grouping, for each product and shot."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from desktop_cir.arrays import Floats, Ids
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store
from desktop_cir.library.vector_index import VectorIndex
from desktop_cir.search.duplicates import Duplicates
from desktop_cir.search.ranking import Ranking
from desktop_cir.search.reply import Result
from desktop_cir.search.request import Request


def results_of(
    store: Store,
    index: VectorIndex,
    duplicates: Duplicates,
    ranking: Ranking,
    ranked: tuple[Ids, Floats],
    request: Request,
) -> list[Result]:
    rows, scores = ranked
    ids = index.picture_ids[rows].tolist()
    best_pages: dict[str, Picture] = {}
    for picture in store.pictures.get(ids, request.where):
        best_pages.setdefault(picture.key.digest, picture)
    pictures = list(best_pages.values())
    kept = np.isin(ids, [picture.id for picture in pictures])
    vectors = index.take(rows[kept])
    products = store.products.of([picture.id for picture in pictures], request.where)
    meets, shares = ranking.query.meets(vectors).tolist(), ranking.shares(rows[kept], vectors)
    results = [
        Result(picture, score, tuple(met), product=products.get(picture.id), shares=why)
        for picture, score, met, why in zip(
            pictures, scores[kept].tolist(), meets, shares, strict=True
        )
    ]
    return _paired(_stacked(results, vectors, duplicates)) if request.group else results


def _stacked(results: list[Result], vectors: Floats, duplicates: Duplicates) -> list[Result]:
    """A product's views stack because the catalogue says so, and other pictures by their looks."""
    stacks: dict[int, list[Picture]] = {}
    tops: dict[tuple[str, str], int] = {}
    loose = [place for place, result in enumerate(results) if not result.product]
    for place, result in enumerate(results):
        if product := result.product:
            top = tops.setdefault((product.catalogue, product.handle), place)
            stacks[top] = [*stacks[top], result.picture] if top != place else []
    by_looks = duplicates.stacks([results[place].picture for place in loose], vectors[loose])
    stacks |= {loose[top]: stack for top, stack in by_looks.items()}
    return [replace(results[top], stack=tuple(stacks[top])) for top in sorted(stacks)]


def _paired(results: list[Result]) -> list[Result]:
    """Stack a RAW file with the JPEG of its name, however differently they were developed."""
    cards: list[Result] = []
    unpaired: dict[tuple[Path, bool], int] = {}
    for result in results:
        picture = result.picture
        shot, is_raw = picture.path.with_suffix(""), picture.facts.format == "raw"
        if (at := unpaired.pop((shot, not is_raw), None)) is None:
            unpaired[shot, is_raw] = len(cards)
            cards.append(result)
        else:
            cards[at] = replace(cards[at], stack=(*cards[at].stack, picture, *result.stack))
    return cards
