"""What a composer makes of the rounds, and what it has to work with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from desktop_cir.arrays import Floats
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.facts import Fact
from desktop_cir.search.norms import Norms
from desktop_cir.search.reply import Chip
from desktop_cir.search.request import Round
from desktop_cir.search.trained import TrainedPart
from desktop_cir.search.vocabulary import Term


class Query(Protocol):
    """A picture's score depends on no other candidate, so shortlists and pages agree."""

    @property
    def probes(self) -> Floats:
        """Directions whose nearest neighbours, together, hold the best-scoring pictures."""

    @property
    def chips(self) -> tuple[Chip, ...]: ...

    @property
    def facts(self) -> Sequence[Fact]:
        """What the feedback asks of prices, sizes and the like."""

    @property
    def phrases(self) -> Mapping[str, float]:
        """Words to look for in titles and tags, with a weight that is negative if unwanted."""

    def scores(self, vectors: Floats) -> Floats: ...

    def meets(self, vectors: Floats) -> Floats:
        """For each picture and chip, how well the one satisfies the other, from 0 to 1."""

    def is_weak(self, best: Floats) -> bool:
        """Whether even the best pictures are poor matches."""


@dataclass(frozen=True)
class Context:
    embedder: Embedder
    sample: Floats  # vectors from across the library, to tell what is usual in it
    trained: Sequence[TrainedPart] = ()

    @cached_property
    def norms(self) -> Norms:
        return Norms(self.sample, self.embedder.concepts)

    def guess(self, words: str, expects_noun: bool) -> Term | None:
        return self.embedder.concepts.guess(words, self.embedder.text(words), expects_noun)


Composer = Callable[[tuple[Round, ...], Context], Query]
