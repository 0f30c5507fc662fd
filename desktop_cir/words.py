"""The API's visual keywords: `Library.words`. None of it needs the model."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from desktop_cir.errors import CirError
from desktop_cir.keywords.corpus import FEWEST_FOR_A_LABEL, FEWEST_FOR_A_WORD
from desktop_cir.keywords.lexicon import CLEAR, Lexicon
from desktop_cir.keywords.tagging import Guess, Tagger
from desktop_cir.keywords.thesaurus import NONE
from desktop_cir.keywords.upkeep import Upkeep
from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import storage_advice
from desktop_cir.library.groupings import GroupingEdit
from desktop_cir.library.pictures import Picture
from desktop_cir.library.rejections import Rejections
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, ignore
from desktop_cir.search.sources import pages_at

# A path stands for every page of its file, and a PictureKey for one page.
Named = str | os.PathLike[str] | PictureKey
Pictures = Named | Iterable[Named]


@dataclass(frozen=True)
class Word:
    text: str
    pictures: int  # that it was learned from, which in a large library are a sample
    clarity: float  # how plainly it shows: 1 is faintly, and 3 unmistakably
    is_tag: bool  # or a keyword inside files, and not just a word in a catalogue


@dataclass(frozen=True)
class TagSuggestion:
    picture: Picture
    tag: str
    sureness: float  # from 0.5 to 1


class Words:
    """Whatever reads the words first brings them up to date, unless a watcher is about to."""

    def __init__(self, store: Store) -> None:
        self._store, self._upkeep = store, Upkeep(store)

    def learn(self, listener: Listener = ignore) -> None:
        """Catch up with the library's catalogues, tags and model. Quick if nothing has changed."""
        with storage_advice(self._store.folder):
            self._upkeep.learn(listener)

    def keep_up(self, listener: Listener = ignore) -> None:
        """`learn`, unless that takes a while and a window or `watch` is about to do it."""
        with storage_advice(self._store.folder):
            self._upkeep.keep_up(listener)

    def all(self) -> list[Word]:
        """The words that show in pictures: tags first, and then the commonest."""
        with storage_advice(self._store.folder):
            if not (lexicon := self._lexicon()):
                return []
        clear = np.flatnonzero(lexicon.clarities >= CLEAR).tolist()
        words = [_word(lexicon, each) for each in clear]
        return sorted(words, key=lambda word: (not word.is_tag, -word.pictures, word.text))

    def get(self, word: str) -> Word:
        """In any spelling, and however faint."""
        return _word(*self._find(word))

    def look_alikes(self, word: str, count: int = 8) -> list[Word]:
        """The most alike first, and twelve at most."""
        lexicon, number = self._find(word)
        return [_word(lexicon, each) for each in lexicon.alike(number)[:count]]

    def typical(self, word: str, count: int = 8) -> list[Picture]:
        """The pictures with the word that show it best, and twelve at most."""
        lexicon, number = self._find(word)
        with storage_advice(self._store.folder):
            ids = lexicon.typical[number]
            return self._store.pictures.get(ids[ids != NONE].tolist())[:count]

    def suggest(self, pictures: Pictures, count: int = 5) -> list[TagSuggestion]:
        """Up to `count` tags for each picture, the surest first."""
        with storage_advice(self._store.folder):
            found = map(self._store.pictures.id_of, self._keys(pictures))
            ids, tagger = np.fromiter(filter(None, found), np.int64), self._tagger(None)
            return self._suggestions(tagger.guesses(ids, count)) if tagger else []

    def queue(self, count: int = 50, tag: str | None = None) -> list[TagSuggestion]:
        """The surest suggestions for pictures without tags, one for each.

        With `tag`, the pictures that most surely deserve that one, whatever others they have.
        """
        with storage_advice(self._store.folder):
            tagger = self._tagger(tag)
            return self._suggestions(tagger.queue(count)) if tagger else []

    def accept(self, tag: str, pictures: Pictures) -> GroupingEdit:
        """Tag the pictures. `Library.edits` undoes it."""
        with storage_advice(self._store.folder):
            keys = self._keys(pictures)
            with self._store.writing():
                Rejections(self._store.db).remove(tag, keys)
                return self._store.tags.add(tag, dict.fromkeys(keys, ""))

    def reject(self, tag: str, pictures: Pictures) -> int:
        """Never suggest the tag for these pictures again. Returns for how many that is new."""
        with storage_advice(self._store.folder):
            return Rejections(self._store.db).add(tag, self._keys(pictures))

    def unreject(self, tag: str, pictures: Pictures) -> int:
        """Undo `reject`."""
        with storage_advice(self._store.folder):
            return Rejections(self._store.db).remove(tag, self._keys(pictures))

    def _lexicon(self) -> Lexicon | None:
        self._upkeep.keep_up()
        if not self._upkeep.lexicon():
            self._upkeep.learn()
        return self._upkeep.lexicon()

    def _find(self, word: str) -> tuple[Lexicon, int]:
        with storage_advice(self._store.folder):
            lexicon = self._lexicon()
        if not lexicon or (number := lexicon.number_of(word)) is None:
            raise CirError(
                f"Nothing has been learned of {word!r}. Tag {FEWEST_FOR_A_LABEL} pictures with it, "
                f"or import a catalogue that says it of {FEWEST_FOR_A_WORD}, but not of most."
            )
        return lexicon, number

    def _tagger(self, tag: str | None) -> Tagger | None:
        lexicon, only = (self._lexicon(), None) if tag is None else self._find(tag)
        space = self._store.spaces.serving()
        return Tagger(self._store, space, lexicon, only) if space and lexicon else None

    def _suggestions(self, guesses: list[Guess]) -> list[TagSuggestion]:
        found = self._store.pictures.get({guess.picture_id for guess in guesses})
        pictures = {picture.id: picture for picture in found}
        return [
            TagSuggestion(pictures[picture_id], tag, 1 / (1 + math.exp(-log_odds)))
            for picture_id, tag, log_odds in guesses
            if picture_id in pictures
        ]

    def _keys(self, pictures: Pictures) -> list[PictureKey]:
        several = [pictures] if isinstance(pictures, str | os.PathLike | PictureKey) else pictures
        keys = []
        for each in several:
            keys += [each] if isinstance(each, PictureKey) else pages_at(self._store, Path(each))
        return keys


def _word(lexicon: Lexicon, number: int) -> Word:
    clarity = round(float(lexicon.clarities[number]), 2)
    is_tag = bool(lexicon.is_label[number])
    return Word(lexicon.texts[number], int(lexicon.counts[number]), clarity, is_tag)
