"""Group searches by query and by target, so that neither is on both sides of a split."""

import hashlib
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from desktop_cir.library.content import PictureKey
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.search.marks import marks_after
from desktop_cir.search.sources import key_of
from trainer.ranking.searches import Judged
from trainer.splitting import group_targets, held_out_groups, linked_groups

# More answers than these are a category, such as every red dress. Categories overlap so widely
# that linking by each picture would leave one group, so only equal ones are linked.
MOST_TARGETS = 5


def groups_of(store: Store, space: Space, searches: Sequence[Judged]) -> list[int]:
    ids = {key: each.relevant[key] for each in searches for key in _targets(each)}
    stored = ((key, store.spaces.vector(space, picture_id)) for key, picture_id in ids.items())
    vectors = {key: vector for key, vector in stored if vector is not None}
    kin = group_targets(store, [*vectors], np.array([*vectors.values()]), {}) if vectors else {}

    def ties(search: Judged) -> Iterator[Hashable]:
        marks = marks_after(search.request.rounds)
        examples = (*marks.liked, *(shown.source for shown in marks.references))
        # A category's answers are often all of it but the examples.
        with_examples = {*search.relevant, *(key_of(store, each) for each in examples)}
        yield from (search.origin, frozenset(search.relevant), frozenset(with_examples))
        yield from (kin.get(key, key) for key in _targets(search))

    first: dict[Hashable, int] = {}
    links = [
        (first.setdefault(tie, at), at) for at, one in enumerate(searches) for tie in ties(one)
    ]
    return linked_groups(links, len(searches))


def held_out(searches: Sequence[Judged], groups: Sequence[int]) -> set[int]:
    """Drawn as a composer's are, so that one is not judged here on labels that it has seen."""
    lots = [min(_targets(each), default=None) or _name_of_category(each) for each in searches]
    return held_out_groups(lots, dict(zip(lots, groups, strict=True)))


def _targets(search: Judged) -> list[PictureKey]:
    return [*search.relevant] if len(search.relevant) <= MOST_TARGETS else []


def _name_of_category(search: Judged) -> PictureKey:
    return PictureKey(hashlib.sha256(repr(sorted(search.relevant)).encode()).hexdigest())
