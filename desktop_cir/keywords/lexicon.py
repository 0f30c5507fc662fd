"""The learned words of a library, and the one file of its cache that holds them."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desktop_cir.arrays import Floats, Ids, Mask
from desktop_cir.keywords.corpus import is_keyword
from desktop_cir.keywords.thesaurus import NONE
from desktop_cir.library.spaces import Space
from desktop_cir.library.stems import stems_of
from desktop_cir.library.store import Store
from desktop_cir.library.texts import words_in

FILE = "words.npz"
CLEAR = 1.0  # Words with less clarity count a little in a search, but are not shown.
LONGEST_LABEL = 5  # in words, to be recognised in a search


@dataclass(frozen=True)
class Lexicon:
    """Each array has a row for each word."""

    space: str  # its fingerprint
    stamp: str  # of what it was learned from
    stems: list[str]
    texts: list[str]
    counts: Ids
    is_label: Mask
    clarities: Floats
    directions: NDArray[np.float16]  # among the space's vectors
    biases: Floats
    look_alikes: Ids  # words' numbers, padded with NONE
    typical: Ids  # pictures' ids, padded with NONE

    @cached_property
    def numbers(self) -> dict[str, int]:
        """By stem."""
        return {stem: number for number, stem in enumerate(self.stems)}

    def number_of(self, word: str) -> int | None:
        return self.numbers.get(stems_of([word.strip()])[word.strip()])

    def words_of(self, phrase: str) -> tuple[list[int], bool]:
        """The learned words in a phrase, and whether they are all that it says.

        A label of several words wins over its parts.
        """
        words, found, is_whole = words_in(phrase), [], True
        stems = stems_of(words)
        while words:
            runs = (words[:length] for length in range(LONGEST_LABEL, 0, -1))
            keys = ((" ".join(stems[word] for word in run), len(run)) for run in runs)
            stem, length = next((key for key in keys if key[0] in self.numbers), ("", 1))
            if stem:
                found.append(self.numbers[stem])
            elif is_keyword(words[0]):
                is_whole = False
            words = words[length:]
        return list(dict.fromkeys(found)), is_whole

    def alike(self, number: int) -> list[int]:
        return [each for each in self.look_alikes[number].tolist() if each != NONE]

    def log_odds(self, vectors: Floats, numbers: Sequence[int]) -> Floats:
        """For each picture and word, that the one would be described by the other."""
        chosen = list(numbers)
        directions = self.directions[chosen].astype(np.float32)
        return np.asarray(vectors @ directions.T + self.biases[chosen])


class LexiconFile:
    """Searches and learners in any process meet here. A damaged file counts as none."""

    def __init__(self, store: Store) -> None:
        self._path = store.cache_folder / FILE
        self._seen: tuple[int, ...] = ()
        self._lexicon: Lexicon | None = None

    def read(self, space: Space) -> Lexicon | None:
        """Quick unless the file has changed."""
        try:
            stat = self._path.stat()
        except OSError:
            return None
        if (seen := (stat.st_ino, stat.st_mtime_ns, stat.st_size)) != self._seen:
            self._seen, self._lexicon = seen, _load(self._path)
        return self._lexicon if self._lexicon and self._lexicon.space == space.fingerprint else None

    def write(self, lexicon: Lexicon) -> None:
        """Callers hold a lock."""
        self._path.parent.mkdir(exist_ok=True)
        draft = self._path.with_suffix(".draft")
        parts = {field.name: getattr(lexicon, field.name) for field in fields(lexicon)}
        # As lines, because an array of texts pads each to the longest.
        for name in ("stems", "texts"):
            parts[name] = "".join(f"{each}\0\n" for each in parts[name])
        with draft.open("wb") as stream:
            np.savez(stream, **parts)
        draft.replace(self._path)

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)


def _load(path: Path) -> Lexicon | None:
    try:
        with path.open("rb") as stream, np.load(stream) as archive:
            parts = {field.name: archive[field.name] for field in fields(Lexicon)}
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
        return None
    parts |= {name: str(parts[name]) for name in ("space", "stamp")}
    parts |= {name: str(parts[name]).split("\0\n")[:-1] for name in ("stems", "texts")}
    return Lexicon(**parts)
