"""Quick: a composer and a gallery adapter on stored vectors, added to the untrained ranker."""

import math
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from trainer import estimating
from trainer.bench import GALLERY, Bench
from trainer.familiarity import Familiarity
from trainer.loop import Lesson, learn
from trainer.material import Material, with_some_references_hidden
from trainer.method import Run, Trial
from trainer.network import Composer
from trainer.parts import Member, write_parts
from trainer.precision import mixed_precision
from trainer.report import Point

SETTINGS = {"epochs": 8, "least steps": 100, "batch": 256, "pool": 1536}
RATE, DECAY, RESTRAINT = 1e-3, 0.1, 100.0
FLOPS_PER_STEP = 2e10


def fit(run: Run) -> Trial:
    with run.timing("encoding"):
        material = Material(Bench.prepare(run))
    with run.timing("training"):
        member, curve = learn_on_vectors(material)
        write_parts(run.parts, [member], Familiarity(material.labelled), material.words)
    model = material.bench.searcher.model
    with run.timing("judging"):
        trial = material.bench.trial(model)
    return replace(trial, curve=curve, settings=SETTINGS, space=model.fingerprint)


def seconds(run: Run) -> float:
    return seconds_for(estimating.Work.of(run))


def seconds_for(work: estimating.Work) -> float:
    return work.seconds_on_any_run() + work.seconds_for(steps_for(work.labels) * FLOPS_PER_STEP)


def steps_for(labels: int) -> int:
    return max(SETTINGS["least steps"], SETTINGS["epochs"] * labels // SETTINGS["batch"])


def learn_on_vectors(material: Material) -> tuple[Member, tuple[Point, ...]]:
    run, width, count = material.bench.run, material.labelled.shape[1], len(material.training)
    torch.manual_seed(run.seed)
    composer = Composer(
        material.labelled.cpu(), material.sentences.cpu(), width, len(material.words)
    )
    composer.to(material.device)
    # Untrained scores are costly, so each label keeps one pool of rivals for the whole run.
    size, order = SETTINGS["pool"], np.random.default_rng(run.seed).permutation(count)
    parts = np.array_split(order, math.ceil(2 * count / size))
    contests = [material.contest(rows.tolist(), size, at * size) for at, rows in enumerate(parts)]
    held_out = material.contest(material.held_out, GALLERY)

    def loss(step: int) -> Tensor:
        contest = contests[step % len(contests)]
        some = torch.randperm(len(contest.rows))[: SETTINGS["batch"]].to(material.device)
        inputs = with_some_references_hidden(material.inputs(contest.rows[some]))
        with mixed_precision(run.device):
            learned = (composer(*inputs) @ composer.adapt(contest.vectors).T).float()
        # The fewer the labels, the dearer it is to depart from the untrained ranking.
        departure = RESTRAINT / count * learned.var(dim=1).mean()
        return torch.as_tensor(contest.loss(composer.trust(), learned, some) + departure)

    def recall() -> float:
        learned = composer(*material.inputs(held_out.rows)) @ composer.adapt(held_out.vectors).T
        return held_out.recall(composer.trust(), learned)

    groups = composer.parameter_groups(RATE, DECAY)
    curve = learn(run, Lesson("Training", composer, groups, steps_for(count), loss, recall))
    composer.settle(material.labelled)
    return Member(composer, slice(0, width)), curve
