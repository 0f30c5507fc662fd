"""What titles, descriptions and tags add to a score.

A picture whose text has the search's words earns a bonus. Any picture, with a text or without,
earns by looking like those that have them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, zip_longest

import numpy as np

from desktop_cir.arrays import Floats, Ids
from desktop_cir.keywords.lexicon import CLEAR, Lexicon, LexiconFile
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.library.texts import Texts
from desktop_cir.search.evidence import Finding
from desktop_cir.search.intent_query import IntentQuery
from desktop_cir.search.norms import Norms, Pictures
from desktop_cir.search.query import Query
from desktop_cir.search.weights import MENTIONED_VALUE

MATCHES_READ = 5000
MOST = 9.0
BM25_SHARE = 0.3

# For each unit of a phrase's weight and of log-probability.
WANTED_LOOK = 1.0
UNWANTED_LOOK = 2.5
# What is left of that for a part of a phrase, and for one of several values that the encoder knows.
# In full, a shop that never calls jeans trousers would hide them from "blue trousers".
ONE_SIDED = 0.1
FLOOR = 0.02  # limits what an unwanted look can cost
# In log-odds. Texts leave much unsaid, so a look is there before they are likely to name it.
LEVELS_OFF = 2.0
BEGINS_TO_COST = -1.0
SUGGESTIONS = 6


@dataclass(frozen=True)
class LookingLike:
    """Evidence from visual keywords: the log-probability that words would be said of a picture."""

    lexicon: Lexicon
    words: list[int]
    weight: float  # negative if they are unwanted

    def score(self, pictures: Pictures) -> Floats:
        if self.weight < 0:  # "No black laces" is not against all that is black.
            return np.asarray(-self.weight * np.log(1 - self.met(pictures) + FLOOR))
        return np.asarray(self.weight * self._log_chance(pictures, LEVELS_OFF))

    def met(self, pictures: Pictures) -> Floats:
        return np.exp(self._log_chance(pictures, BEGINS_TO_COST))

    def pull(self, norms: Norms) -> Floats:
        # Among the best pictures a wanted look has begun to level off, and an unwanted one is flat.
        slope = 0.7 if self.weight > 0 else 0.1
        direction = self.lexicon.directions[self.words].sum(0, np.float32)
        return np.asarray(slope * self.weight * direction)

    def _log_chance(self, pictures: Pictures, even_at: float) -> Floats:
        odds = self.lexicon.log_odds(pictures.vectors, self.words)
        return np.asarray(-np.logaddexp(0, even_at - odds).sum(axis=1))


class Looks:
    """Applies what was last learned of the library's words, and never waits for more."""

    def __init__(self, store: Store, space: Space) -> None:
        self._texts, self._space, self._file = store.texts, space, LexiconFile(store)

    def added_to(self, query: Query) -> Query:
        """With a `LookingLike` among its findings for each phrase that has learned words."""
        found = list(self._evidence(query.phrases))
        if not found or not isinstance(query, IntentQuery):
            return query
        return replace(query, findings=[*query.findings, *map(Finding, found)])

    def suggestions(self, query: Query) -> tuple[str, ...]:
        """Words that look like those that a query from `added_to` wants, each taking its turn."""
        findings = query.findings if isinstance(query, IntentQuery) else []
        looks = [each for each, _ in findings if isinstance(each, LookingLike)]
        if not looks:
            return ()
        lexicon, said = looks[0].lexicon, {word for look in looks for word in look.words}
        wanted = (word for look in reversed(looks) if look.weight > 0 for word in look.words)
        lists = (lexicon.alike(word) for word in wanted if lexicon.clarities[word] >= CLEAR)
        alike = dict.fromkeys(chain.from_iterable(zip_longest(*lists)))
        texts = [lexicon.texts[word] for word in alike if word is not None and word not in said]
        return tuple(filter(self._texts.is_used, texts[:SUGGESTIONS]))

    def _evidence(self, phrases: Mapping[str, float]) -> Iterator[LookingLike]:
        if not phrases or not (lexicon := self._file.read(self._space)):
            return
        for phrase, weight in phrases.items():
            known, is_whole = lexicon.words_of(phrase)
            # A tag may have been deleted since it was learned.
            words = [word for word in known if self._texts.is_used(lexicon.texts[word])]
            if words and weight > 0:
                is_one_value_of_several = weight == MENTIONED_VALUE and len(phrases) > 1
                share = 1 if is_whole and not is_one_value_of_several else ONE_SIDED
                yield LookingLike(lexicon, words, share * WANTED_LOOK * weight / len(words) ** 0.5)
            elif words and is_whole and words == known:
                yield LookingLike(lexicon, words, UNWANTED_LOOK * weight)


class Mentions:
    """Valid until the library changes."""

    def __init__(self, texts: Texts, picture_ids: Ids) -> None:
        self._texts, self._picture_ids = texts, picture_ids
        self._matches = lru_cache(maxsize=64)(self._find)

    def bonus(self, phrases: Mapping[str, float]) -> Floats:
        """For each row of the index."""
        total = np.zeros(len(self._picture_ids), np.float32)
        for phrase, weight in phrases.items():
            rows, scores = self._matches(phrase)
            total[rows] += np.clip(weight * scores, -MOST, MOST)
        return total

    def _find(self, phrase: str) -> tuple[Ids, Floats]:
        found = self._texts.matches(phrase, MATCHES_READ)
        rows = np.flatnonzero(np.isin(self._picture_ids, list(found)) if found else [])
        bm25 = np.array([found[each] for each in self._picture_ids[rows].tolist()], np.float32)
        # A brand name or a whole title outranks looks, and "red" only nudges. Rarity is among the
        # pictures, because BM25's own is among the texts, of which there may be just a few.
        rarity = np.log(len(self._picture_ids) / max(1, len(rows)) + 1e-9)
        relative = bm25 / bm25.max(initial=1e-12)
        return rows, np.asarray(rarity * (1 - BM25_SHARE + BM25_SHARE * relative), np.float32)
