"""The forms in which names and values are compared."""

import hashlib
import os
import posixpath
import re
import unicodedata

LONGEST_KEY = 200


def comparable(text: str) -> str:
    """The same for texts that differ only in case, spacing or Unicode form."""
    if not text.isascii():
        # File names need not be text, but SQLite takes nothing else.
        text = unicodedata.normalize("NFC", text).encode(errors="backslashreplace").decode()
    return " ".join(text.casefold().split())


def value_key(text: str) -> str:
    """A cell as it is indexed. Descriptions would make the index as large as the table."""
    key = comparable(text)
    return key if len(key) <= LONGEST_KEY else hashlib.sha256(key.encode()).hexdigest()


def field_key(name: str) -> str:
    """So that "in_stock" names "In stock?", and no field's name holds an operator."""
    return comparable(re.sub(r"[_?=!<>]", " ", name))


def stem_of(file_name: str) -> str:
    return posixpath.splitext(file_name)[0]


def composed(path: bytes) -> bytes:
    return path if path.isascii() else os.fsencode(unicodedata.normalize("NFC", os.fsdecode(path)))
