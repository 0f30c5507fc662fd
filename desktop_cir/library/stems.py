"""Words as the full-text index compares them, so that "stripes" and "striped" are one keyword."""

import sqlite3
from collections.abc import Collection
from contextlib import closing

from desktop_cir.library.texts import words_in

TOKENIZER = "porter unicode61 remove_diacritics 2"  # that of the table `texts`


def stems_of(texts: Collection[str]) -> dict[str, str]:
    """For each text, the stems of its words with spaces between. One without words stays whole."""
    listed = list(texts)
    stems: list[list[str]] = [[] for _ in listed]
    # SQLite offers its stemmer only through an index.
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = '{TOKENIZER}')")
        db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab (words, instance)")
        rows = enumerate(" ".join(words_in(text)) for text in listed)
        db.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", rows)
        for number, stem in db.execute("SELECT doc, term FROM stems ORDER BY doc, offset"):
            stems[number].append(stem)
    return {text: " ".join(found) or text for text, found in zip(listed, stems, strict=True)}
