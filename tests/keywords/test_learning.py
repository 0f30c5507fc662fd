"""Made-up vectors, in which each word's look is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_cir.arrays import unit
from desktop_cir.keywords.corpus import corpus_of
from desktop_cir.keywords.expansion import Expansion
from desktop_cir.keywords.learning import learn
from desktop_cir.keywords.lexicon import CLEAR

COUNT, WIDTH = 600, 24
SEEDS = st.integers(0, 2**32 - 1)


def corpus_from(vectors, texts, labels=None):
    return corpus_of(np.arange(len(texts)), vectors, texts, labels or [[]] * len(texts))


def shop(seed):
    """The first feature is lightness and the second is flowers. "Bargain" looks like nothing."""
    chance = np.random.default_rng(seed)
    features = chance.normal(size=(COUNT, WIDTH)).astype(np.float32)
    lightness = chance.choice([-1, 0, 1], COUNT)
    is_floral = chance.random(COUNT) < 0.25
    features[:, 0] += 4 * lightness
    features[:, 1] += 4 * is_floral
    having = {
        "white": lightness > 0,
        "black": lightness < 0,
        "floral": is_floral,
        "flowers": is_floral & (chance.random(COUNT) < 0.6),
        "bargain": chance.random(COUNT) < 0.2,
    }
    texts = [
        " ".join([f"no{row}", *(word for word, has in having.items() if has[row])])
        for row in range(COUNT)
    ]
    return features, texts, having


@settings(max_examples=10)
@given(SEEDS)
def test_words_find_undescribed_pictures_and_invisible_words_are_not_shown(seed):
    features, texts, having = shop(seed)
    half = COUNT // 2
    lexicon = learn(corpus_from(unit(features), texts[:half] + [""] * half), "", "")
    for word in ("white", "black", "floral"):
        number = lexicon.number_of(word)
        odds = lexicon.log_odds(unit(features[half:]), [number])[:, 0]
        assert ((odds > 0) == having[word][half:]).mean() > 0.8
        assert having[word][lexicon.typical[number]].all()
        assert lexicon.clarities[number] >= CLEAR
    assert lexicon.clarities[lexicon.number_of("bargain")] < CLEAR


@settings(max_examples=10)
@given(SEEDS)
def test_the_feature_that_differs_weighs_most(seed):
    features, texts, _ = shop(seed)
    corpus = corpus_from(features, texts)
    weights = {word.text: Expansion(corpus, features).weights(word) for word in corpus.keywords}
    assert [weights[word].argmax() for word in ("white", "black", "floral")] == [0, 0, 1]
    assert weights["floral"].mean() == pytest.approx(1)


def test_synonyms_look_alike_and_opposites_do_not():
    features, texts, _ = shop(0)
    lexicon = learn(corpus_from(unit(features), texts), "", "")
    assert lexicon.alike(lexicon.number_of("floral"))[0] == lexicon.number_of("flower")
    assert lexicon.number_of("white") not in lexicon.alike(lexicon.number_of("black"))


def test_the_views_of_one_product_prove_nothing():
    features, texts, _ = shop(0)
    features[:12] = features[0] + 0.1 * features[:12]
    lexicon = learn(corpus_from(unit(features), ["solitaire"] * 12 + texts[12:]), "", "")
    assert lexicon.clarities[lexicon.number_of("solitaire")] == 0


def test_which_words_are_keywords():
    texts = ["striped with 100% shoe"] * 7 + ["Stripes, with a shoe"] * 3 + ["rare shoe"] * 9
    labels = [["Old Town"]] * 5 + [["few"]] * 4 + [[]] * 21
    corpus = corpus_from(np.zeros((30, 2), np.float32), texts + [""] * 11, labels)
    found = {word.text: (len(word.rows), word.is_label) for word in corpus.keywords}
    assert found == {"striped": (10, False), "Old Town": (5, True)}


def test_a_label_of_several_words_wins_over_its_parts():
    features, texts, _ = shop(0)
    labels = [["Black Friday"]] * 5 + [[]] * (COUNT - 5)
    lexicon = learn(corpus_from(unit(features), texts, labels), "", "")

    def read(phrase):
        numbers, is_whole = lexicon.words_of(phrase)
        return [lexicon.texts[number] for number in numbers], is_whole

    assert read("black friday with a flower") == (["Black Friday", "flowers"], True)
    assert read("black laces") == (["black"], False)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(SEEDS, st.integers(1, 60), st.integers(1, 60))
def test_any_library_gives_finite_odds_even_if_its_pictures_are_all_alike(seed, count, distinct):
    chance = np.random.default_rng(seed)
    vectors = unit(chance.normal(size=(distinct, 8)))[chance.integers(distinct, size=count)]
    texts = chance.choice(["", "wool", "wool felt", "felt", "silk"], count).tolist()
    labels = [["mine"] * (chance.random() < 0.3) for _ in texts]
    lexicon = learn(corpus_from(vectors, texts, labels), "", "")
    assert np.isfinite(lexicon.log_odds(vectors, range(len(lexicon.stems)))).all()
    assert (lexicon.clarities >= 0).all()
