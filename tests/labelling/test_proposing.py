import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from desktop_cir import Library, Round
from desktop_cir.labelling import proposing
from desktop_cir.library.layout import DATABASE_FILE
from tests.helpers import write_picture


def names(pairs):
    return [(reference.path.stem, target.path.stem) for reference, target in pairs]


def keys(pairs):
    return [(reference.key, target.key) for reference, target in pairs]


def all_pairs(library):
    """Ask as the labelling view does, until there are no more."""
    seen = []
    while more := library.labels.propose(4, seed=0, skip=keys(seen)):
        seen += more
    return [frozenset(pair) for pair in names(seen)]


def set_vectors(library, vector_of):
    with closing(sqlite3.connect(library.folder / DATABASE_FILE)) as db, db:
        for picture in library.pictures(library.browse()):
            vector = vector_of(picture.path.stem)
            blob = (vector / np.linalg.norm(vector)).astype("<f2").tobytes()
            db.execute("UPDATE vectors SET vector = ? WHERE picture_id = ?", [blob, picture.id])


@pytest.fixture
def axes(library):
    with closing(sqlite3.connect(library.folder / DATABASE_FILE)) as db:
        return np.eye(db.execute("SELECT dimensions FROM spaces").fetchone()[0])


def test_pairs_are_alike_and_spread_over_the_library(library, photos, axes, monkeypatch):
    for seed in range(6, 12):
        write_picture(photos / f"{seed}.png", seed)
    library.index()
    set_vectors(library, lambda stem: axes[int(stem) // 4] + 0.3 * axes[3 + int(stem) % 4])
    monkeypatch.setattr("desktop_cir.encoders.store.require", None)  # It needs no model.
    with Library(library.folder) as reopened:
        pairs = names(reopened.labels.propose(3, seed=1))
    assert sorted((int(a) // 4, int(b) // 4) for a, b in pairs) == [(0, 0), (1, 1), (2, 2)]
    assert names(library.labels.propose(3, seed=1)) == pairs

    monkeypatch.setattr(proposing, "POOL", 4)
    monkeypatch.setattr(proposing, "RUN", 4)
    assert 0 < len(library.labels.propose(99, seed=1)) <= 4


def test_no_target_comes_twice_while_there_are_others(library, axes):
    set_vectors(library, lambda stem: axes[int(stem)])
    first = library.labels.propose(3, seed=0)
    library.labels.add([Round(image=first[0][0].key, text="red")], first[0][1].key)
    more = library.labels.propose(2, seed=0, skip=keys(first[1:]))
    assert len({target for _, target in first + more}) == 5
    every = library.labels.propose(99, seed=0)
    assert len({target for _, target in every}) == len({frozenset(p) for p in every}) == len(every)


def test_what_is_never_proposed(library, photos, axes, tmp_path):
    with Image.open(photos / "0.png") as original:
        original.save(photos / "6.bmp")
    (photos / "trip/5.png").unlink()
    library.index()
    # Too far apart to count as one by their vectors alone.
    set_vectors(library, lambda stem: axes[int(stem) % 6] + 0.4 * axes[6] * (stem == "6"))
    (tmp_path / "shop.csv").write_text("SKU,Title,Images\nA,Boot,1.png|2.png\nB,Bag,3.png\n")
    library.catalog.import_file(tmp_path / "shop.csv")
    library.labels.add([Round(image=photos / "3.png", text="red")], photos / "trip/4.png")

    possible = {frozenset((a, b)) for a in "012346" for b in "012346" if a != b}
    proposed = all_pairs(library)
    assert len(proposed) == len(set(proposed))
    assert possible - set(proposed) == {frozenset("06"), frozenset("12"), frozenset("34")}
    assert set(proposed) <= possible


def test_a_library_with_too_few_pictures_has_no_pairs(library, photos, tmp_path):
    assert library.labels.propose(0) == []
    library.remove_folder(photos)
    with Library(tmp_path / "new") as new:
        assert new.labels.propose(5) == library.labels.propose(5) == []
