from math import log, sqrt

import numpy as np
import pytest
from PIL import Image

from desktop_cir import Request, Round
from desktop_cir.library.histograms import TOTAL, Histograms, hsv_histograms
from desktop_cir.library.terms import Terms
from desktop_cir.progress import ignore
from desktop_cir.search.signals import text
from desktop_cir.search.signals.measuring import intersection
from desktop_cir.search.signals.pool import SIGNALS, TEXT_RANKERS, Table
from tests.ranking.conftest import attach

SHOP = [
    ("0.png", "A1", "Boot", "boots with laces"),
    ("1.png", "A2", "Sandal", "not a boot " + "really " * 200),  # Its size takes two bytes.
    ("2.png", "A3", "Hat", "felt"),
    ("3.png", "A4", "Bag", "felt with laces"),
    ("4.png", "A5", "Scarf", "wool"),
]
WORDS = 4 + 204 + 2 + 4 + 2


@pytest.fixture
def shop(library, tmp_path):
    attach(library, tmp_path, SHOP)
    return library


def terms_of(library):
    return Terms(library.versions.store.db)


def table_of(library, *rounds):
    return library._current_engine(ignore).table(Request(rounds), 10)


def test_bm25_is_that_of_fts5_but_for_the_rarity_that_never_turns_negative(shop):
    theirs = shop.versions.store.texts.matches("boot", 10)
    ours = text.bm25(terms_of(shop), {"boot": 1})
    odds = (5 - 2 + 0.5) / (2 + 0.5)
    assert np.count_nonzero(ours) == len(theirs) == 2
    assert ours[list(theirs)] * log(odds) / log(1 + odds) == pytest.approx([*theirs.values()])


@pytest.mark.parametrize(
    ("model", "expected"),
    [  # The first text has "boot" 3 times, as its title counts twice, and the shop 4 times.
        ("bm25", log(1 + 3.5 / 2.5) * 3 * 2.2 / (3 + 1.2 * (0.25 + 0.75 * 4 / (WORDS / 5)))),
        ("tf-idf", log(1 + 5 / 2) * (1 + log(3)) / sqrt(4)),
        ("dirichlet", log((3 + 2000 * 4 / WORDS) / (4 + 2000) / (4 / WORDS))),
        ("jelinek-mercer", log((0.3 * 3 / 4 + 0.7 * 4 / WORDS) / (0.7 * 4 / WORDS))),
    ],
)
def test_a_worked_example(shop, photos, model, expected):
    scores = text.MODELS[model](terms_of(shop), {"boot": 1, "unheard": 1})
    assert scores[shop.find(photos / "0.png").id] == pytest.approx(expected, rel=1e-4)
    assert scores[shop.find(photos / "2.png").id] == 0


def test_tags_join_a_pictures_text_but_saving_a_search_outdates_nothing(shop, photos):
    terms = terms_of(shop)
    shop.save_search(Request((Round(text="boot"),)), "boots")
    assert terms.is_current()
    for name in ("2.png", "trip/5.png"):
        shop.tags.add("boots", [photos / name])
        assert not terms.is_current()
        terms = terms_of(shop)
        assert shop.find(photos / name).id in terms.postings("boot").picture_ids


def test_unwanted_words_are_no_part_of_the_text_query(shop, photos):
    table = table_of(shop, Round(text="wool"), Round(text="no laces"))
    laced = np.isin(table.picture_ids, [shop.find(photos / n).id for n in ("0.png", "3.png")])
    assert not table.signals["bm25"][laced].any()
    assert table.signals["unwanted words"][laced].all()


def test_a_histogram_ignores_a_plain_backdrop():
    def square(colour, side):
        image = Image.new("RGB", (64, 64), "white")
        image.paste(colour, (8, 8, 8 + side, 8 + side))
        return image

    counts = hsv_histograms([square("red", 20), square("red", 44), square("blue", 20)])
    assert intersection(counts, counts[0]).tolist() == [1, 1, 0]


def test_several_examples_are_fused_by_their_maximum(library, photos):
    def hsv(*rounds):
        table = table_of(library, *rounds)
        return dict(zip(table.picture_ids.tolist(), table.signals["hsv"], strict=True))

    one, other = hsv(Round(photos / "0.png")), hsv(Round(photos / "1.png"))
    both = hsv(Round(photos / "0.png"), Round(photos / "1.png", example=True))
    assert both == {key: max(one[key], other[key]) for key in both}


def test_damaged_histograms_are_made_again(library):
    store, ids = library.versions.store, library.browse()
    space = store.spaces.serving()
    counts = Histograms(store, space).of(ids)
    assert (counts.sum(axis=1) == TOTAL).all()
    assert not len(Histograms(store, space).missing(ids))
    (file,) = store.cache_folder.glob("*.hsv")
    file.write_bytes(b"\7" * 333)
    assert np.array_equal(Histograms(store, space).of(ids), counts)


def test_a_pool_unites_each_rankers_best_and_is_normalised_within_itself():
    signals = {"default": [9, 8, 1, 3, 2], "bm25": [0, 0, 0, 0, 4], "hsv": [0, 0.5, 0, 0.6, 0]}
    arrays = {name: np.array(values, np.float32) for name, values in signals.items()}
    table = Table("words", np.arange(5), np.arange(5), arrays, np.zeros(5, bool))
    assert table.pool(2, TEXT_RANKERS).places.tolist() == [4]
    pool = table.pool(2)
    assert pool.places.tolist() == [0, 1, 3, 4]
    assert pool.features[:, SIGNALS.index("default")] == pytest.approx([1, 6 / 7, 1 / 7, 0])
