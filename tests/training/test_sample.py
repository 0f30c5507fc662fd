"""Training with the real model, on the sample's pictures."""

import random

import pytest

import trainer
from desktop_cir import Request, Round, sample
from desktop_cir.labelling.triplet import Triplet
from tests.conftest import SAMPLE_KINDS
from tests.helpers import write_picture
from tests.tiny_models import write_tiny_resnet
from tests.training.shop import found, held_out_targets
from trainer.methods import pic2word

PRODUCTS = [product for product in sample.products() if product.kind in SAMPLE_KINDS]
LABELLED = [product for at, product in enumerate(PRODUCTS) if at % 7]
COLOURS = sorted({product.colour for product in PRODUCTS})
WORDS = ["velmora", "tavish", "orrick", "fennow", "quillon"]
WORDS += ["brusk", "zanthe", "molvik", "prynne", "ulmaro"]
SHOP_WORD = dict(zip(COLOURS, WORDS, strict=True))


def labels(pictures, products, word_for):
    chance = random.Random(0)
    for target in products:
        others = [p for p in products if p.kind == target.kind and p.colour != target.colour]
        step = Round(pictures / chance.choice(others).image, text=f"make it {word_for(target)}")
        yield Triplet((step,), pictures / target.image)


@pytest.fixture
def triplets(sample_pictures):
    """A shop's words for colours, on most of the products."""
    return list(labels(sample_pictures, LABELLED, lambda product: SHOP_WORD[product.colour]))


@pytest.fixture(scope="module")
def _taught_once(tmp_path_factory):
    return tmp_path_factory.mktemp("taught") / "version.zip"


@pytest.fixture
def taught(sample_library, triplets, _taught_once):
    if _taught_once.exists():
        sample_library.versions.import_file(_taught_once)
    else:
        report = trainer.train(sample_library, triplets=triplets)
        assert report.activated, report.message
        sample_library.versions.export(report.version, _taught_once)
    return sample_library


def test_a_shops_words_are_learned_and_serve_the_whole_search(taught, sample_pictures, tmp_path):
    product_of = {sample_pictures / product.image: product for product in PRODUCTS}

    def start(kind, colour):
        return next(
            p for p, each in product_of.items() if (each.kind, each.colour) == (kind, colour)
        )

    def colours(*rounds, top=1, **options):
        return [product_of[path].colour for path in found(taught, *rounds, top=top, **options)]

    def right(**options):
        return sum(
            colours(Round(start("handbag", "black"), text=f"{SHOP_WORD[colour]} please"), **options)
            == [colour]
            for colour in COLOURS
            if colour != "black"
        )

    assert right(composer="untrained") <= 3
    assert right() >= 6

    boot, red = start("ankle boot", "red"), SHOP_WORD["red"]
    assert "red" not in colours(Round(boot, text=f"not {red}"), top=3)
    assert "red" not in colours(Round(boot, text="not red"), top=5)
    rounds = (Round(boot, text="in green"), Round(text="actually blue"))
    assert colours(*rounds)[0] in ("blue", "navy")
    assert found(taught, *rounds) == found(taught, *rounds, composer="untrained")
    chips = taught.search(Request(rounds)).chips
    assert [chip.text for chip in chips if chip.role == "wanted"] == ["blue"]

    # A picture unlike all that were labelled is searched for as if nothing had been learned.
    unlike = Round(write_picture(tmp_path / "blocks.png", 0), text=red)
    assert found(taught, unlike) == found(taught, unlike, composer="untrained")


def test_a_harmful_run_is_not_activated(taught, triplets, sample_pictures):
    def ranking():
        return found(taught, Round(sample_pictures / PRODUCTS[0].image, text=SHOP_WORD["green"]))

    before = ranking()
    # The held-out labels stay right, and the rest get the words of other labels.
    held_out = held_out_targets(taught, triplets)
    chance = random.Random(1)
    wrong = labels(sample_pictures, LABELLED, lambda _: chance.choice(WORDS))
    mixed = [a if a.target in held_out else b for a, b in zip(triplets, wrong, strict=True)]
    report = trainer.train(taught, triplets=mixed)
    assert (report.activated, report.version) == (False, None)
    assert report.after["map"] < report.before["map"]
    assert "unchanged" in report.message
    assert (taught.versions.active(), len(taught.versions.all())) == (1, 1)
    assert ranking() == before


def test_hilbert_learns_a_shops_words(sample_library, triplets, short_studies):
    report = trainer.train(sample_library, "hilbert", triplets=triplets)
    assert report.activated, report.message
    assert report.after["map"] > 1.5 * report.before["map"]


def test_cosmo_learns_them_with_no_help(sample_library, triplets, tmp_path, short_studies):
    options = trainer.Options(image_encoder=str(write_tiny_resnet(tmp_path / "resnet")))
    (entry,) = trainer.compare(sample_library, vary={}, triplets=triplets, options=options)
    by_chance = 100 * 10 / len(PRODUCTS)
    assert entry.scores["recall@10"] > 3 * by_chance


def test_a_pseudo_word_learns_to_stand_for_its_picture(
    sample_library, sample_pictures, monkeypatch
):
    for name, value in {"least steps": 12, "batch": 4}.items():
        monkeypatch.setitem(pic2word.SETTINGS, name, value)
    monkeypatch.setattr(pic2word, "WATCHED", 1)
    monkeypatch.setattr(pic2word, "JUDGED", 15)
    report = trainer.train(sample_library, "pic2word")
    assert report.activated, report.message
    assert report.after["recall@10"] > report.before["recall@10"]
    assert report.after["recall@50"] > 80

    def is_used_for(text):
        step = Round(sample_pictures / PRODUCTS[0].image, text=text)
        untrained = found(sample_library, step, top=100, composer="untrained")
        return found(sample_library, step, top=100) != untrained

    assert is_used_for("with a buckle")
    assert not is_used_for("in green")
