"""Jobs on the library's words. They may have to learn first, so they run in a child process."""

from typing import NamedTuple

from desktop_cir.api import Library
from desktop_cir.library.content import PictureKey
from desktop_cir.words import TagSuggestion, Word

LOOK_ALIKES = 6
PICTURES = 8
TAGS_FOR_A_PICTURE = 4


class Illustrated(NamedTuple):
    word: Word
    pictures: list[PictureKey]


def all_words(library: Library) -> list[Word]:
    return library.words.all()


def look_up(library: Library, text: str) -> list[Illustrated]:
    """The word, and then its look-alikes."""
    words = library.words
    return [
        Illustrated(word, [picture.key for picture in words.typical(word.text, PICTURES)])
        for word in (words.get(text), *words.look_alikes(text, LOOK_ALIKES))
    ]


def tags_for(library: Library, key: PictureKey) -> list[TagSuggestion]:
    return library.words.suggest(key, TAGS_FOR_A_PICTURE)


def queue(library: Library, count: int) -> list[TagSuggestion]:
    return library.words.queue(count)
