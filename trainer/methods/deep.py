"""Deep: Quick, and beside it a composer on tuned copies of both towers' last blocks."""

from dataclasses import replace

import torch

from desktop_cir.encoders import store as models
from desktop_cir.encoders.branches import save_branches
from desktop_cir.encoders.model import BRANCHES
from trainer import estimating, tuning
from trainer.cases import pictures_in
from trainer.loop import learn
from trainer.method import Run, Trial
from trainer.methods import quick
from trainer.parts import write_parts
from trainer.precision import mixed_precision
from trainer.scorer import Member

DEFAULTS = replace(quick.DEFAULTS, epochs=6)
TUNED_SHARES, QUICK_KEEPS = (0, 1.5), (1, 0.6)  # with no labels, and with very many
PICTURES_TO_SETTLE = 512
# For the default model.
FLOPS_PER_TUNED_LABEL = 1.7e10
TEXTS_PER_EXPORT = 10_000


def fit(run: Run) -> Trial:
    with run.timing("encoding"):
        material = quick.read_labels(run)
        tuned = tuning.Tuning(material)
    with run.timing("training"):
        members, curve = quick.learn_on_vectors(material)
        share, kept = material.share(TUNED_SHARES), material.share(QUICK_KEEPS)
        members = [each._replace(share=each.share * kept) for each in members]
        curve = learn(run, tuned.lesson(members, share), curve)
        with torch.no_grad(), mixed_precision(run.device):
            some = tuned.pictures(pictures_in(material.bench.training)[:PICTURES_TO_SETTLE])
        tuned.composer.settle(some)
        width = material.labelled.shape[1]
        columns = slice(width, width + some.shape[1])
        write_parts(material, [*members, Member(tuned.composer, columns, share)])
        save_branches(tuned.branches, run.parts / BRANCHES)
    with run.timing("judging"):
        bench = material.bench
        model = models.install(bench.searcher.model.source, run.listener, run.parts / BRANCHES)
        trial = bench.trial(model, tuned.vectors_with(model, bench.pictures_judged))
    settings = {**quick.SETTINGS, **tuning.SETTINGS, "tuned share": round(share, 2)}
    return replace(trial, curve=curve, settings=settings, space=model.fingerprint)


def seconds(run: Run) -> float:
    work = estimating.Work.of(run)
    tuning_time = work.seconds_for(work.labels * run.options.epochs * FLOPS_PER_TUNED_LABEL)
    encoding = work.seconds_to_encode(work.pictures + work.pictures_judged)
    reading = (work.labels + TEXTS_PER_EXPORT) * work.seconds_per_text
    return quick.seconds_for(work) + tuning_time + encoding + reading
