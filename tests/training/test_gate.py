"""The split and the verdict, which decide whether a result is used."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel

from desktop_cir.library.content import PictureKey
from trainer.loop import rate_at
from trainer.method import TooFewLabelsError, Trial
from trainer.splitting import held_out_groups
from trainer.verdict import MIN_HELD_OUT, judge


def key(number):
    return PictureKey(f"{number:064x}", 0)


def trial(before, after, groups=None, recalls=(0, 0)):
    rows = (
        [{"recall@10": recall, "merit": merit} for merit in merits]
        for merits, recall in zip((before, after), recalls, strict=True)
    )
    return Trial(*rows, groups or [*range(len(before))], trained_on=80)


@given(st.integers(0, 10_000), st.floats(-0.5, 1))
def test_the_verdict_is_that_of_a_paired_t_test(seed, gain):
    before, noise = np.random.default_rng(seed).normal(size=(2, 20))
    after = before + gain + noise
    expected = ttest_rel(after, before, alternative="greater").pvalue < 0.05
    assert judge(trial(before, after)).is_better == expected


def test_searches_for_one_target_are_not_counted_as_independent():
    gains = np.repeat(np.random.default_rng(0).normal(size=16), 30)
    gains += 0.2 - gains.mean()
    assert judge(trial(0 * gains, gains)).is_better
    verdict = judge(trial(0 * gains, gains, [at // 30 for at in range(len(gains))]))
    assert not verdict.is_better
    assert f"Add about {verdict.more_needed:,} labels" in verdict.message


def test_better_ranks_do_not_excuse_a_lower_recall():
    gains = 1 + np.arange(20) / 100
    assert not judge(trial(0 * gains, gains, recalls=(1, 0))).is_better


@given(st.lists(st.integers(1, 9), min_size=2 * MIN_HELD_OUT, max_size=120))
def test_both_sides_of_the_split_get_enough_groups(sizes):
    groups = {key(number): number for number in range(len(sizes))}
    targets = [key(number) for number, size in enumerate(sizes) for _ in range(size)]
    held = held_out_groups(targets, groups)
    assert MIN_HELD_OUT <= len(held) <= len(sizes) - MIN_HELD_OUT
    assert held == held_out_groups(targets[::-1], groups)


def test_more_labels_leave_most_of_the_held_out_part_where_it_was():
    groups = {key(number): number for number in range(1000)}
    earlier, later = held_out_groups([*groups][:500], groups), held_out_groups([*groups], groups)
    assert len({group for group in later if group < 500} - earlier) <= 10


def test_copies_of_one_target_count_once_towards_enough():
    groups = {key(number): number // 2 for number in range(40)}
    with pytest.raises(TooFewLabelsError) as shortfall:
        held_out_groups([*groups], groups)
    assert shortfall.value.more_needed == 2 * MIN_HELD_OUT - 20


@given(st.integers(1, 500))
def test_every_step_learns_and_none_passes_the_peak(steps):
    assert all(0 < rate_at(step, steps) <= 1 for step in range(steps))
