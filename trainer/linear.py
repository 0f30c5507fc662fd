"""The linear composer, which is what few labels can support.

A ridge regression predicts how a target differs from what the untrained ranker expects. A few
weights then mix that with plainer signals. They start at zero, and they are trained on predictions
for labels that the regression did not see, so a regression that only memorises gets no say.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from trainer.contest import Contest
from trainer.loop import Lesson
from trainer.material import Material
from trainer.scorer import FIRST_TRUST, Inputs, Scorer, is_given, principal_axes

SETTINGS = {"ridge": 15, "folds": 5, "mixing steps": 120}
MIXING_RATE, MIXING_PRIOR, MIXING_CONTESTS = 0.12, 3.0, 2
WORDS_SHARE = 0.55  # beside 1 for each of the three vectors
SPREAD_FLOOR, MAIN_AXES = 0.1, 128
# Powers of the spread along each axis. The lower the power, the more fine detail counts.
PREDICTED_POWER, FEATURE_POWER = -0.25, -0.25
REFERENCE_POWERS, SENTENCE_POWERS, TRAIT_POWERS = (0, -0.5, -1), (0.5, 0, -0.5), (0, -0.5, -1)
DIRECTIONS = 1 + len(REFERENCE_POWERS) + len(SENTENCE_POWERS)
TRAITS = len(TRAIT_POWERS) + 1


class Linear(Scorer):
    mean: Tensor
    mean_sentence: Tensor
    spreads: Tensor
    axes: Tensor
    regression: Tensor
    scales: Tensor  # of each signal's scores

    def __init__(self, pictures: Tensor, sentences: Tensor, words: int) -> None:
        width = pictures.shape[1]
        super().__init__(width, TRAITS)
        spreads, axes = principal_axes(pictures)
        self.register_buffer("mean", pictures.mean(dim=0))
        self.register_buffer("mean_sentence", sentences.mean(dim=0))
        self.register_buffer("spreads", spreads + SPREAD_FLOOR)
        self.register_buffer("axes", axes)
        self.register_buffer("regression", torch.zeros(3 * width + max(1, words), width))
        self.register_buffer("scales", torch.ones(DIRECTIONS + TRAITS))
        self.weights = nn.Parameter(torch.zeros(DIRECTIONS + TRAITS))
        self.log_trust = nn.Parameter(torch.zeros(()))
        self._words = max(1, words)

    def trust(self) -> Tensor:
        return FIRST_TRUST * self.log_trust.exp()

    def query_and_taste(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        weights = self.weights / self.scales / self.trust()
        directions = self.directions(inputs, self.features(inputs) @ self.regression)
        query = (weights[:DIRECTIONS, None, None] * directions).sum(dim=0) @ self.axes.T
        return query, weights[DIRECTIONS:].expand(query.shape[0], -1)

    def traits(self, vectors: Tensor) -> Tensor:
        """How far out a picture lies. Those in the thick of a library come up for every search."""
        centred = vectors - self.mean
        squares, spreads = (centred @ self.axes[:, -MAIN_AXES:]).square(), self.spreads[-MAIN_AXES:]
        distances = [squares @ spreads**power for power in TRAIT_POWERS]
        return (torch.stack([*distances, centred.square().sum(dim=1)], dim=1) + 1e-6).log()

    def features(self, inputs: Inputs) -> Tensor:
        counts = inputs.signs.new_zeros(inputs.signs.shape[0], self._words)
        parts = [
            normalize(self._placed(inputs.reference) * self.spreads**FEATURE_POWER),
            normalize(inputs.sentence - self.mean_sentence),
            inputs.wished,
            WORDS_SHARE * normalize(counts.scatter_add(1, inputs.words, inputs.signs)),
        ]
        return torch.cat(parts, dim=1)

    def directions(self, inputs: Inputs, predicted: Tensor) -> Tensor:
        """Signals x searches x axes."""
        reference = self._placed(inputs.reference)
        sentence = (inputs.sentence - self.mean_sentence) @ self.axes
        return torch.stack(
            [
                predicted @ self.axes * self.spreads**PREDICTED_POWER,
                *(reference * self.spreads**power for power in REFERENCE_POWERS),
                *(sentence * self.spreads**power for power in SENTENCE_POWERS),
            ]
        )

    def signals(self, inputs: Inputs, predicted: Tensor, vectors: Tensor) -> Tensor:
        """Searches x pictures x signals."""
        along = self.directions(inputs, predicted) @ self._placed(vectors).T
        traits = self.traits(vectors).expand(len(predicted), -1, -1)
        return torch.cat([along.permute(1, 2, 0), traits], dim=2)

    def _placed(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean) @ self.axes * is_given(vectors)


def linear_lesson(material: Material, contests: Sequence[Contest], held_out: Contest) -> Lesson:
    """Fit the regression. The lesson is for the weights."""
    pictures = torch.cat([material.labelled, material.sample]).cpu()
    linear = Linear(pictures, material.sentences.cpu(), len(material.words)).to(material.device)
    unseen = _regress(linear, material, contests)
    mixed = contests[:MIXING_CONTESTS]
    signals = [linear.signals(material.inputs(c.rows), unseen[c.rows], c.vectors) for c in mixed]
    linear.scales.copy_(signals[0].std(dim=1).mean(dim=0).clamp(min=1e-6))
    prior = MIXING_PRIOR / (2 * sum(len(contest.rows) for contest in mixed))

    def loss(step: int) -> Tensor:
        at = step % len(mixed)
        learned = signals[at] @ (linear.weights / linear.scales)
        departure = linear.weights.square().sum() + linear.log_trust.square()
        return mixed[at].loss(linear.trust(), learned) + prior * departure

    def recall() -> float:
        return held_out.recall(linear.scores(material.inputs(held_out.rows), held_out.vectors))

    groups = [{"params": linear.parameters(), "lr": MIXING_RATE, "weight_decay": 0.0}]
    return Lesson("Training", linear, groups, SETTINGS["mixing steps"], loss, recall, "adamw")


def _regress(linear: Linear, material: Material, contests: Sequence[Contest]) -> Tensor:
    """Returns each training label's prediction by a regression on the other folds."""
    features = linear.features(material.inputs(material.training))
    surprises = features.new_zeros(len(features), len(linear.mean))
    for contest in contests:
        surprises[contest.rows] = contest.surprises()
    features, surprises = features.cpu(), surprises.cpu()  # Not every device can solve.
    gram = features.T @ features + SETTINGS["ridge"] * torch.eye(features.shape[1])
    cross, unseen = features.T @ surprises, torch.zeros_like(surprises)
    linear.regression.copy_(torch.cholesky_solve(cross, torch.linalg.cholesky(gram)))
    groups = [material.bench.groups[case.target] for case in material.bench.training]
    folds = torch.as_tensor(np.unique(groups, return_inverse=True)[1]) % SETTINGS["folds"]
    for fold in range(SETTINGS["folds"]):
        left_out, answers = features[folds == fold], surprises[folds == fold]
        factor = torch.linalg.cholesky(gram - left_out.T @ left_out)
        unseen[folds == fold] = left_out @ torch.cholesky_solve(
            cross - left_out.T @ answers, factor
        )
    return unseen.to(material.device)
