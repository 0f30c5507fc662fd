"""Run an imported version's parts once, so that one that does not work is never activated."""

import numpy as np

from desktop_cir.encoders.model import Model
from desktop_cir.errors import CirError
from desktop_cir.library.store import Store
from desktop_cir.library.versions import Version
from desktop_cir.search.composition import compose_intent
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.query import Context
from desktop_cir.search.request import Round
from desktop_cir.search.signals.ranker import load_ranker
from desktop_cir.search.trained import TrainedComposer, load_parts


def try_version(store: Store, version: Version, model: Model) -> None:
    embedder = Embedder(store, None, model)
    vectors = embedder.texts(["a boot", "a chair"])
    try:
        load_ranker(version.folder)  # Loading checks every weight.
        parts = load_parts(version.folder, vectors)
        query = compose_intent((Round(text="red"),), Context(embedder, vectors, parts))
        results = [query.scores(vectors)]
        for part in parts:
            if isinstance(part, TrainedComposer):
                results.append(part.adapt(vectors))
            else:
                results.append(embedder.around(("a", ""), part.word_for(vectors[0])))
        works = all(np.isfinite(each).all() for each in results)
    except Exception:  # ONNX Runtime's errors have no common class.
        works = False
    if not works:
        raise CirError("That trained version is damaged. Export it again.")
