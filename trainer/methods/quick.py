"""Quick: composers and gallery adapters on stored vectors, added to the untrained ranker."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from trainer import estimating, linear
from trainer.bench import GALLERY, Bench
from trainer.loop import Lesson, learn
from trainer.material import Contest, Material, with_some_references_hidden
from trainer.method import Run, Trial
from trainer.network import Network
from trainer.parts import write_parts
from trainer.precision import mixed_precision
from trainer.report import Point
from trainer.scorer import Member, Scorer


class Plan(NamedTuple):
    name: str
    least_labels: int  # With fewer, it would add more noise than knowledge.
    trusts: bool


NETWORKS = (Plan("Training a network", 500, True), Plan("Training another network", 3000, False))
NETWORK_SHARE, LINEAR_GIVES_UP = 0.42, 0.15  # for each network
SETTINGS = {**linear.SETTINGS, "epochs": 8, "least steps": 60, "batch": 256, "pool": 1536}
RATE, DECAY, RESTRAINT = 1e-3, 0.1, 100.0
FLOPS_PER_STEP = 2e10


def fit(run: Run) -> Trial:
    with run.timing("encoding"):
        material = Material(Bench.prepare(run))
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
    steps = len(_plans_for(work.labels)) * _steps_for(work.labels)
    return work.seconds_on_any_run() + work.seconds_for(steps * FLOPS_PER_STEP)


def learn_on_vectors(material: Material) -> tuple[list[Member], tuple[Point, ...]]:
    run, count = material.bench.run, len(material.training)
    # Untrained scores are costly, so each label keeps one pool of rivals for the whole run.
    size, order = SETTINGS["pool"], np.random.default_rng(run.seed).permutation(count)
    parts = np.array_split(order, math.ceil(2 * count / size))
    contests = [material.contest(rows.tolist(), size, at * size) for at, rows in enumerate(parts)]
    held_out = material.contest(material.held_out, GALLERY)
    plans, columns = _plans_for(count), slice(0, material.labelled.shape[1])

    lesson = linear.linear_lesson(material, contests, held_out)
    curve = learn(run, lesson)
    members = [Member(cast(Scorer, lesson.module), columns, 1 - LINEAR_GIVES_UP * len(plans))]
    for plan in plans:
        lesson = _network_lesson(material, plan, contests, material.helped(held_out, members))
        curve = learn(run, lesson, curve)
        members.append(Member(cast(Scorer, lesson.module), columns, NETWORK_SHARE))
    for member in members:
        member.scorer.settle(material.labelled)
    return members, curve


def _plans_for(labels: int) -> list[Plan]:
    return [plan for plan in NETWORKS if labels >= plan.least_labels]


def _steps_for(labels: int) -> int:
    return max(SETTINGS["least steps"], SETTINGS["epochs"] * labels // SETTINGS["batch"])


def _network_lesson(
    material: Material, plan: Plan, contests: Sequence[Contest], held_out: Contest
) -> Lesson:
    run, count = material.bench.run, len(material.training)
    torch.manual_seed(2 * run.seed + plan.trusts)
    network = Network(
        material.labelled.cpu(),
        material.sentences.cpu(),
        len(material.words),
        wished_width=material.labelled.shape[1],
        trusts=plan.trusts,
    ).to(material.device)

    def loss(step: int) -> Tensor:
        contest = contests[step % len(contests)]
        some = torch.randperm(len(contest.rows))[: SETTINGS["batch"]].to(material.device)
        inputs = with_some_references_hidden(material.inputs(contest.rows[some]))
        with mixed_precision(run.device):
            learned = network(inputs, contest.vectors).float()
        # The fewer the labels, the dearer it is to depart from the untrained ranking.
        departure = plan.trusts * RESTRAINT / count * learned.var(dim=1).mean()
        return torch.as_tensor(contest.loss(network.trust(), learned, some) + departure)

    def recall() -> float:
        learned = network.scores(material.inputs(held_out.rows), held_out.vectors)
        return held_out.recall(NETWORK_SHARE * learned)

    groups = network.parameter_groups(RATE, DECAY)
    return Lesson(plan.name, network, groups, _steps_for(count), loss, recall)
