"""The query of a version that brings its own encoders."""

from pathlib import Path

import numpy as np
from cachetools import LRUCache

from desktop_cir.arrays import Floats, unit
from desktop_cir.encoders.cpu import Session, open_graph
from desktop_cir.encoders.device import CORES
from desktop_cir.encoders.model import COMPANION
from desktop_cir.encoders.tokens import TOKENIZERS_FILE, tidied
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.intent_query import Reading

DRAFTER = "drafter.onnx"


class Drafter:
    """From the references' feature maps and the sentence to a vector like the companion's."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZERS_FILE))
        self._tokenizer.encode_special_tokens = True  # A typed "<pad>" is only text.
        self._companion = open_graph(folder / COMPANION, min(CORES, 4))
        self._drafter = Session(folder / DRAFTER, min(CORES, 4))
        self._maps: LRUCache[bytes, Floats] = LRUCache(16)

    def __call__(self, reading: Reading, embedder: Embedder) -> Floats:
        if (key := reading.reference.tobytes()) not in self._maps:
            self._maps[key] = self._mean_map(reading, embedder)
        latest = self._tokenizer.encode(tidied(reading.sentence))
        pieces = (np.array(piece.ids, np.int64) for piece in (latest, *latest.overflowing))
        return unit(np.sum([self._drafter(self._maps[key], ids) for ids in pieces], axis=0))

    def _mean_map(self, reading: Reading, embedder: Embedder) -> Floats:
        total = np.zeros(self._companion.get_outputs()[1].shape[1:], np.float32)
        for shown in reading.shown:
            pixels = embedder.pixels(shown.source, shown.crop)
            total += self._companion.run(None, {"pixels": pixels[None]})[1][0]
        return np.asarray(total / max(1, len(reading.shown)), np.float32)
