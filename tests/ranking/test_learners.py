import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from desktop_cir.search.signals.pool import SIGNALS
from trainer.ranking import pairwise
from trainer.ranking.choosing import choose
from trainer.ranking.learners import LEARNERS, only
from trainer.ranking.lessons import Lesson

# Quarters make ties, and pairs that lie just on the margin.
QUARTERS = st.integers(-8, 8).map(lambda number: number / 4)
PICTURES = arrays(np.float32, st.tuples(st.integers(1, 9), st.just(3)), elements=QUARTERS)
WEIGHTS = arrays(np.float32, 3, elements=QUARTERS)


@given(WEIGHTS, PICTURES, PICTURES)
def test_owpc_with_equal_weights_is_the_mean_pairwise_loss(weights, better, worse):
    differences = better[:, None] - worse
    losses = np.maximum(0, 1 - differences @ weights)
    loss, slope = pairwise.loss_and_slope(weights, pairwise.Contrast(better, worse), pairwise.equal)
    assert loss == pytest.approx(losses.mean(), abs=1e-4)
    assert slope == pytest.approx(-(differences * (losses > 0)[..., None]).mean((0, 1)), abs=1e-4)


@given(WEIGHTS, WEIGHTS, PICTURES, PICTURES)
def test_owpc_weighs_the_largest_losses_most(weights, elsewhere, better, worse):
    contrast, places = pairwise.Contrast(better, worse), 1 / np.arange(1, len(worse) + 1)
    losses = -np.sort(-np.maximum(0, 1 - (better[:, None] - worse) @ weights))
    loss, slope = pairwise.loss_and_slope(weights, contrast, pairwise.harmonic)
    assert loss == pytest.approx((losses @ places).mean() / places.sum(), abs=1e-4)
    there, _ = pairwise.loss_and_slope(elsewhere, contrast, pairwise.harmonic)
    assert there >= loss + slope @ (elsewhere - weights) - 1e-3


def lessons(truth, count):
    """Pools of random signals, whose best three by `truth` are relevant."""
    pools = np.random.default_rng(0).random((count, 60, len(SIGNALS)), np.float32)
    ordered = (pool[np.argsort(-(pool @ truth))] for pool in pools)
    return [Lesson("words", pool[:3], pool[3:], pool[:0], 3) for pool in ordered]


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_finds_the_signals_that_matter(name):
    searches = lessons(0.7 * only("bm25") + 0.3 * only("hsv"), 60)
    candidates = LEARNERS[name].candidates(searches[:40])
    assert np.mean([one.average_precisions(candidates) for one in searches[40:]], 0).max() > 0.8


def test_a_default_that_cannot_be_beaten_is_kept():
    assert choose(lessons(only("default"), 12), range(12), lambda: None) is None


def test_answers_outside_the_pool_are_misses():
    hit, miss = only("default")[None], 2 * only("default")[None]
    lesson = Lesson("words", hit, miss, miss[:0], answers=4)
    assert lesson.average_precisions(pairwise.START[None]) == pytest.approx([1 / 2 / 4])
