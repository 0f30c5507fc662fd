"""The gate: is what was learned better on the held-out searches, beyond their noise?"""

import math
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from trainer.method import Trial

MIN_HELD_OUT = 15  # independent searches
CONFIDENCE = 0.95
HEADLINE = "recall@10"


@dataclass(frozen=True)
class Verdict:
    is_better: bool
    message: str
    more_needed: int
    before: dict[str, float]
    after: dict[str, float]
    margin: dict[str, float]


def judge(trial: Trial) -> Verdict:
    """A paired, one-sided t-test on "merit". The headline figure must not fall either."""
    from scipy.special import stdtrit  # Here, so that importing the trainer stays quick.

    names = [name for name in trial.before[0] if name != "merit"]
    before, after = (
        {name: round(100 * fmean(row[name] for row in rows), 2) for name in names}
        for rows in (trial.before, trial.after)
    )
    freedom = len(set(trial.groups)) - 1
    two_sided = float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
    margin = {name: round(100 * two_sided * _change(trial, name)[1], 2) for name in names}
    gain, error = _change(trial, "merit")
    needed = float(stdtrit(freedom, CONFIDENCE)) * error
    # In a small library every target is in the first ten, before and after.
    told = "recall@1" if before[HEADLINE] == after[HEADLINE] == 100 else HEADLINE
    figures = (
        f"{told.capitalize()} on {len(trial.before):,} held-out searches went from "
        f"{before[told]:.1f} to {after[told]:.1f} (±{margin[told]:.1f})."
    )
    is_better = gain > needed and after[HEADLINE] >= before[HEADLINE]
    if trial.is_on_pictures:
        return Verdict(is_better, _on_pictures(trial, is_better, after), 0, before, after, margin)
    if is_better:
        return Verdict(
            True, f"Better: the targets rank clearly higher. {figures}", 0, before, after, margin
        )
    if gain <= 0 or gain > needed:
        message = f"No better, so search is unchanged. {figures}"
        return Verdict(False, message, 0, before, after, margin)
    # Noise falls with the root of the count, and more labels also widen the gain.
    labels = trial.trained_on + len(trial.before)
    more = 10 * math.ceil(labels * (min((needed / gain) ** 2, 4) - 1) / 10 + 1)
    message = f"Too close to tell, so search is unchanged. Add about {more:,} labels. {figures}"
    return Verdict(False, message, more, before, after, margin)


def _on_pictures(trial: Trial, is_better: bool, after: dict[str, float]) -> str:
    if not is_better:
        return "What was learned does not describe the held-out pictures, so search is unchanged."
    return (
        f"Of {len(trial.after):,} held-out pictures, {after[HEADLINE]:.0f}% are found in "
        "the first 10 by their learned word alone. It takes labels to measure what searches gain."
    )


def _change(trial: Trial, name: str) -> tuple[float, float]:
    """The mean change and its standard error, with each group counted as one observation."""
    pairs = zip(trial.before, trial.after, strict=True)
    changes = np.array([after[name] - before[name] for before, after in pairs])
    groups = np.unique(trial.groups, return_inverse=True)[1]
    sums = np.bincount(groups, changes - changes.mean())
    variance = (sums @ sums) * len(sums) / (len(sums) - 1)
    return float(changes.mean()), math.sqrt(variance) / len(changes)
