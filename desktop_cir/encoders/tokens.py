"""Text to token ids, without importing transformers."""

import string
from collections.abc import Callable
from pathlib import Path

import numpy as np

from desktop_cir.arrays import Ids, Mask
from desktop_cir.encoders.model import TokenLayout

SENTENCEPIECE_FILE = "tokenizer.model"
TOKENIZERS_FILE = "tokenizer.json"
NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


class Tokenizer:
    def __init__(self, folder: Path, layout: TokenLayout) -> None:
        self._layout = layout
        self._encode = _encoder_in(folder)

    def __call__(self, text: str) -> Ids:
        """One padded row, or several of even length when the text is too long for one."""
        layout = self._layout
        if layout.drops_punctuation:
            text = text.translate(NO_PUNCTUATION)
        ids = self._encode(tidied(text))
        room = layout.length - len(layout.prefix) - len(layout.suffix)
        pieces = np.array_split(np.array(ids, np.int64), max(1, -(-len(ids) // room)))
        rows = np.full((len(pieces), layout.length), layout.padding, np.int64)
        for row, piece in zip(rows, pieces, strict=True):
            filled = [*layout.prefix, *piece, *layout.suffix]
            row[: len(filled)] = filled
        return rows

    def with_slot(self, before: str, after: str) -> tuple[Ids, Mask]:
        """The rows of a text with a placeholder between its two parts, and where that lies."""
        # A letter is one token for any tokenizer, and so the two differ in nothing else.
        one, other = (self(f"{before} {letter} {after}") for letter in "xy")
        return one, one != other


def tidied(text: str) -> str:
    # Lone surrogates, which a terminal can hand us, are no text to a tokenizer.
    return " ".join(text.lower().split()).encode(errors="replace").decode()


def _encoder_in(folder: Path) -> Callable[[str], list[int]]:
    # SentencePiece comes first because it loads ten times as fast.
    if (folder / SENTENCEPIECE_FILE).exists():
        from sentencepiece import SentencePieceProcessor

        pieces = SentencePieceProcessor(model_proto=(folder / SENTENCEPIECE_FILE).read_bytes())
        return lambda text: list(pieces.encode(text))

    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZERS_FILE))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # A typed "<|endoftext|>" is only text.
    return lambda text: list(tokenizer.encode(text, add_special_tokens=False).ids)
