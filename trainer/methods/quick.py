"""Quick: composers and gallery adapters on stored vectors, added to the untrained ranker."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from trainer import estimating, linear
from trainer.bench import GALLERY, Bench
from trainer.contest import Contest
from trainer.loop import Lesson, learn
from trainer.matcher import Matcher, Senses
from trainer.material import Material, with_some_references_hidden
from trainer.method import Run, Trial
from trainer.network import Network
from trainer.optimisers import parameter_groups
from trainer.options import Options
from trainer.parts import write_parts
from trainer.precision import mixed_precision
from trainer.regularising import matched
from trainer.report import Point
from trainer.scorer import Member, Scorer


class Plan(NamedTuple):
    name: str
    least_labels: int  # With fewer, it would add more noise than knowledge.
    epochs: int
    rate: float
    shares: tuple[float, float]  # with no labels, and with very many
    # How much the untrained score counts while a Matcher trains. A Network learns that itself.
    trust: float | None = None


DEFAULTS = Options(optimiser="adamw", regularisation="none")
PLANS = (
    Plan("Training a network", 500, 8, 1e-3, (0.15, 0.65)),
    Plan("Training a second network", 500, 10, 2e-3, (0.45, 0.55), trust=0),
    Plan("Training a third network", 3000, 14, 2e-3, (0.45, 0.55), trust=0.2),
)
LINEAR_SHARES = (1.3, 0.3)  # but never over 1
SETTINGS = {**linear.SETTINGS, "least steps": 60, "batch": 256, "pool": 1536}
DECAY, RESTRAINT = 0.1, 100.0
FLOPS_PER_STEP = 1.2e10


def fit(run: Run) -> Trial:
    with run.timing("encoding"):
        material = read_labels(run)
    with run.timing("training"):
        members, curve = learn_on_vectors(material)
        write_parts(material, members)
    model = material.bench.searcher.model
    with run.timing("judging"):
        trial = material.bench.trial(model)
    return replace(trial, curve=curve, settings=SETTINGS, space=model.fingerprint)


def seconds(run: Run) -> float:
    return seconds_for(estimating.Work.of(run))


def seconds_for(work: estimating.Work) -> float:
    steps = sum(_steps_for(plan, work.labels) for plan in _plans_for(work.labels))
    return work.seconds_on_any_run() + work.seconds_for(steps * FLOPS_PER_STEP)


def read_labels(run: Run) -> Material:
    material = Material(Bench.prepare(run))
    _ = material.queries
    return material


def learn_on_vectors(material: Material) -> tuple[list[Member], tuple[Point, ...]]:
    run, count = material.bench.run, len(material.training)
    # Untrained scores are costly, so each label keeps one pool of rivals for the whole run.
    size, order = SETTINGS["pool"], np.random.default_rng(run.seed).permutation(count)
    parts = np.array_split(order, math.ceil(2 * count / size))
    contests = [material.contest(rows.tolist(), size, at * size) for at, rows in enumerate(parts)]
    held_out = material.contest(material.held_out, GALLERY)
    columns, senses = slice(0, material.labelled.shape[1]), cache(partial(Senses.of, material))

    lesson = linear.linear_lesson(material, contests, held_out)
    curve = learn(run, lesson)
    members = [Member(cast(Scorer, lesson.module), columns, min(1, material.share(LINEAR_SHARES)))]
    for plan in _plans_for(count):
        network = _new_network(material, plan, senses)
        lesson = _lesson(material, plan, network, contests, material.helped(held_out, members))
        curve = learn(run, lesson, curve)
        members.append(Member(network, columns, material.share(plan.shares)))
    for member in members:
        member.scorer.settle(material.labelled)
    return members, curve


def _plans_for(labels: int) -> list[Plan]:
    return [plan for plan in PLANS if labels >= plan.least_labels]


def _steps_for(plan: Plan, labels: int) -> int:
    return max(SETTINGS["least steps"], plan.epochs * labels // SETTINGS["batch"])


def _new_network(material: Material, plan: Plan, senses: Callable[[], Senses]) -> Network | Matcher:
    torch.manual_seed(len(PLANS) * material.bench.run.seed + PLANS.index(plan))
    words = len(material.words)
    if plan.trust is None:
        pictures, sentences = material.labelled.cpu(), material.sentences.cpu()
        return Network(pictures, sentences, words, pictures.shape[1]).to(material.device)
    return Matcher(senses(), words).to(material.device)


def _lesson(
    material: Material,
    plan: Plan,
    network: Network | Matcher,
    contests: Sequence[Contest],
    held_out: Contest,
) -> Lesson:
    run, count = material.bench.run, len(material.training)
    steps = _steps_for(plan, count)
    rivals = [network.pictures(contest.vectors) for contest in contests]  # which is not trained

    def contest_loss(contest: Contest, some: Tensor, learned: Tensor) -> Tensor:
        if plan.trust is not None:
            return contest.loss(plan.trust, learned, some)
        # The fewer the labels, the dearer it is to depart from the untrained ranking.
        departure = RESTRAINT / count * learned.float().var(dim=1).mean()
        return contest.loss(cast(Network, network).trust(), learned, some) + departure

    def loss(step: int) -> Tensor:
        contest = contests[step % len(contests)]
        some = torch.randperm(len(contest.rows))[: SETTINGS["batch"]].to(material.device)
        inputs = with_some_references_hidden(material.inputs(contest.rows[some]))
        with mixed_precision(run.device):
            queries, pictures = network(inputs, rivals[step % len(contests)])
            return matched(
                run, lambda e: contest_loss(contest, some, queries @ e.T), pictures, step / steps
            )

    def recall() -> float:
        learned = network.scores(material.inputs(held_out.rows), held_out.vectors)
        return held_out.recall(material.share(plan.shares) * learned)

    groups = parameter_groups(network, plan.rate, DECAY)
    return Lesson(plan.name, network, groups, steps, loss, recall)
