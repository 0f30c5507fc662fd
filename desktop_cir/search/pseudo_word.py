"""The reference as a word in the description, once a version has learned how (Pic2Word)."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from desktop_cir.arrays import Floats
from desktop_cir.encoders.cpu import open_graph
from desktop_cir.search import weights
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.evidence import Finding, Leaning
from desktop_cir.search.intent_query import IntentQuery

MAPPER = "mapper.onnx"


class PseudoWords:
    def __init__(self, folder: Path) -> None:
        self._mapper = open_graph(folder / MAPPER)

    def word_for(self, picture: Floats) -> Floats:
        """A token embedding. The mapper reads the original model's part of a vector."""
        (expected,) = self._mapper.get_inputs()
        feed = {expected.name: picture[None, : expected.shape[1]]}
        return np.asarray(self._mapper.run(None, feed)[0][0])

    def added_to(self, query: IntentQuery, embedder: Embedder) -> IntentQuery:
        reading = query.reading
        if not (reading.sentence and reading.shown):
            return query
        # For a new colour or kind, other evidence does better. The word brings back the old one.
        if query.findings and not reading.has_detail:
            return query
        vector = embedder.around(reading.frame, self.word_for(reading.reference))
        evidence = Leaning(query.norms.standardised(vector), weights.PSEUDO_WORD)
        return replace(query, findings=[*query.findings, Finding(evidence)])
