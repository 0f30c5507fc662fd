"""CoSMo on a ResNet's feature maps, with multi-grained uncertainty regularisation.

Phuc Nguyen, "Enhancing Image Retrieval Efficiency through Text Feedback to Improve Search
Performance" (2024), which compares encoders and optimisers for the method of Chen et al.
"""

from trainer.method import Run, Trial
from trainer.options import Options
from trainer.published import study
from trainer.published.cosmo import Cosmo

DEFAULTS = Options(
    optimiser="radam",
    regularisation="uncertainty",
    epochs=6,
    image_encoder="resnet18",
    text_encoder="lstm",
    tune="last",
)
COMPARED = {
    "image_encoder": ("resnet18", "resnet50", "resnet152"),
    "text_encoder": ("lstm", "roberta", "deberta"),
    "optimiser": ("sgd", "nesterov", "radam"),
    "regularisation": ("none", "uncertainty"),
}


def recipe(_: Options) -> study.Recipe:
    return study.Recipe(
        Cosmo, needs_maps=True, batch=64, rate=1e-3, decay=0.05, flops_per_label=4e8
    )


def fit(run: Run) -> Trial:
    return study.fit(run, recipe(run.options))


def seconds(run: Run) -> float:
    return study.seconds(run, recipe(run.options))
