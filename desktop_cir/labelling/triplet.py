"""What the trainer learns from: a search, and the picture that it was after."""

from dataclasses import dataclass

from desktop_cir.search.request import Round, Source


@dataclass(frozen=True)
class Triplet:
    rounds: tuple[Round, ...]  # Their dislikes are the hard negatives.
    target: Source
