"""Tell whether two pictures are one: the same shot at another size or in another format."""

import io
import math
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from desktop_cir.arrays import Floats
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store
from desktop_cir.search.request import Source
from desktop_cir.search.sources import key_of, open_picture

# Vectors only nominate a pair, since one product in two colours can lie as near as a true copy.
NEAR_VECTORS = 0.85
GRID = 24
MAX_CELL_DIFFERENCE = 14  # of 255, in any cell and channel
MAX_SHAPE_DIFFERENCE = 0.03
# Two white garments on white differ little anywhere, so they are also judged by their own contrast.
MAX_OVERALL_SHARE = 0.3
# In one cell, and in lightness only, because compression smears colour far more.
MAX_DETAIL_SHARE = 0.6
# Of 255. Below these, the noise of compression would count.
LEAST_CONTRAST, LEAST_DETAIL = 3, 4
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class Likeness(NamedTuple):
    width: int
    height: int
    cells: Floats

    @classmethod
    def of(cls, image: Image.Image, width: int, height: int) -> "Likeness":
        image.draft("RGB", (4 * GRID, 4 * GRID))
        cells = image.convert("RGB").resize((GRID, GRID), Image.Resampling.BILINEAR)
        return cls(width, height, np.asarray(cells, np.float32))

    @classmethod
    def stored(cls, store: Store, picture: Picture) -> "Likeness | None":
        """From its thumbnail. None for a picture that has been purged meanwhile."""
        if not (jpeg := store.pictures.thumbnail(picture.id)):
            return None
        return cls.of(Image.open(io.BytesIO(jpeg)), picture.facts.width, picture.facts.height)

    def matches(self, other: "Likeness") -> bool:
        if not self.may_match(other):
            return False
        ours, theirs = (cells - cells.mean(axis=(0, 1)) for cells in (self.cells, other.cells))
        contrast = max(LEAST_CONTRAST, float(ours.std()), float(theirs.std()))
        difference = ours - theirs
        return bool(
            difference.std() <= MAX_OVERALL_SHARE * contrast
            and np.abs(difference @ LUMA).max() <= max(LEAST_DETAIL, MAX_DETAIL_SHARE * contrast)
        )

    def may_match(self, other: "Likeness") -> bool:
        """The part of `matches` that also holds for any sample of the cells."""
        stretch = math.log(self.width * other.height / (self.height * other.width))
        return abs(stretch) <= MAX_SHAPE_DIFFERENCE and bool(
            np.abs(self.cells - other.cells).max() <= MAX_CELL_DIFFERENCE
        )


class Duplicates:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._likeness = lru_cache(maxsize=4096)(partial(Likeness.stored, store))

    def stacks(self, ranked: list[Picture], vectors: Floats) -> dict[int, list[Picture]]:
        """For the position of each picture that is no copy of a better one, its copies."""
        stacks: dict[int, list[Picture]] = {}
        is_top = np.zeros(len(ranked), bool)
        for position, picture in enumerate(ranked):
            nearness = vectors[:position] @ vectors[position]
            near = np.flatnonzero((nearness >= NEAR_VECTORS) & is_top[:position])
            # A copy is among the very nearest, and a catalogue has hundreds that are merely near.
            for top in near[np.argsort(-nearness[near])[:3]].tolist():
                if self._is_copy(picture, self._likeness(ranked[top])):
                    stacks[top].append(picture)
                    break
            else:
                stacks[position], is_top[position] = [], True
        return stacks

    def larger_copies(self, source: Source, nominees: list[Picture]) -> tuple[Picture, ...]:
        """Largest first."""
        key = key_of(self._store, source)
        if not (others := [picture for picture in nominees if picture.key != key]):
            return ()
        original = self.likeness_of(source)
        larger = (picture for picture in others if picture.facts.width > original.width)
        copies = (picture for picture in larger if self._is_copy(picture, original))
        return tuple(sorted(copies, key=lambda picture: -picture.facts.width))

    def likeness_of(self, source: Source) -> Likeness:
        known = self._store.pictures.find(key_of(self._store, source))
        if known and (likeness := self._likeness(known)):
            return likeness
        decoded = open_picture(self._store, source, 4 * GRID)
        return Likeness.of(decoded.image, decoded.width, decoded.height)

    def _is_copy(self, picture: Picture, original: Likeness | None) -> bool:
        likeness = self._likeness(picture)
        return bool(original and likeness and original.matches(likeness))
