"""The text as a rotation in complex space, with the paper's ablations and baselines.

Amit Kumar Jaiswal, Haiming Liu and Ingo Frommholz, "Semantic Hilbert Space for Interactive Image
Retrieval".
"""

from functools import partial

from trainer.method import Run, Trial
from trainer.options import CHOICES, STORED, Options
from trainer.published import study
from trainer.published.compositor import Film, Tirg
from trainer.published.rotation import Hilbert

DEFAULTS = Options(
    optimiser="adamw",
    regularisation="none",
    epochs=10,
    image_encoder=STORED,
    text_encoder=STORED,
    tune="none",
    variant="full",
)
COMPARED = {"variant": CHOICES["variant"]}
BASELINES = {"tirg": Tirg, "film": Film}


def recipe(options: Options) -> study.Recipe:
    new = BASELINES.get(options.variant) or partial(Hilbert, options.variant)
    return study.Recipe(new, needs_maps=False, batch=256, rate=2e-3, decay=0.1, flops_per_label=2e8)


def fit(run: Run) -> Trial:
    return study.fit(run, recipe(run.options))


def seconds(run: Run) -> float:
    return study.seconds(run, recipe(run.options))
