import csv

import numpy as np
import pytest

from desktop_cir.library.versions import write_manifest
from desktop_cir.search.signals.parts import KINDS
from desktop_cir.search.signals.pool import SIGNALS
from desktop_cir.search.signals.ranker import Ranker


def attach(library, folder, rows):
    """Rows of a file name, a SKU, a title and a description."""
    with (folder / "shop.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("image", "sku", "title", "description"), *rows])
    library.catalog.import_file(folder / "shop.csv")


@pytest.fixture
def use_ranker(tmp_path_factory):
    """Activate a version whose ranker has the given weights."""

    def use(library, weights, depth=100, kinds=KINDS, more_parts=()):
        parts, store = tmp_path_factory.mktemp("parts"), library.versions.store
        vector = np.array([weights.get(name, 0) for name in SIGNALS], np.float32)
        Ranker(depth, dict.fromkeys(kinds, vector)).save(parts)
        for name in more_parts:
            (parts / name).write_text("{}")
        space = store.spaces.serving()
        write_manifest(parts, "rank", space.fingerprint, space.source, space.fingerprint, {})
        library.versions.use(store.versions.add(parts).number)

    return use
