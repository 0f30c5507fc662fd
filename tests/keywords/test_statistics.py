import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from desktop_cir.keywords.statistics import Ranks, surprise


@st.composite
def splits(draw):
    """Features with many ties, and some but not all of their rows."""
    count = draw(st.integers(2, 40))
    features = draw(arrays(np.float32, (count, 3), elements=st.integers(-6, 6)))
    rows = draw(st.sets(st.integers(0, count - 1), min_size=1, max_size=count - 1))
    return features, np.array(sorted(rows))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from SciPy's p for a sample of one
@given(splits())
def test_gaps_are_those_of_scipy(split):
    features, rows = split
    theirs = stats.ks_2samp(features[rows], np.delete(features, rows, axis=0), method="asymp")
    assert Ranks(features).gaps(rows) == pytest.approx(theirs.statistic, abs=1e-5)


@given(splits())
def test_neither_the_side_nor_a_features_scale_matters(split):
    features, rows = split
    others = np.setdiff1d(np.arange(len(features)), rows)
    expected = Ranks(features).surprises(rows)
    assert Ranks(-np.exp(features)).surprises(others) == pytest.approx(expected, abs=1e-4)


@given(st.floats(0, 15))
def test_surprise_is_that_of_kolmogorovs_distribution(gap):
    assert surprise(np.array([gap])) == pytest.approx(
        [-np.log10(stats.kstwobign.sf(gap))], abs=1e-9
    )


def test_p_values_are_near_scipys_exact_ones():
    features = np.random.default_rng(0).normal(size=(3000, 4)).astype(np.float32)
    features[:500] += [0, 0.1, 0.2, 0.4]
    exact = stats.ks_2samp(features[:500], features[500:], method="exact").pvalue
    ours = Ranks(features).surprises(np.arange(500))
    assert ours == pytest.approx(-np.log10(exact), rel=0.03, abs=0.02)


def test_certain_differences_keep_their_order_where_p_underflows():
    assert stats.kstwobign.sf(40) == 0
    smaller, larger = surprise(np.array([40.0, 60.0]))
    assert 300 < smaller < larger < np.inf
