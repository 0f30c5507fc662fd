"""Train a published compositor with its encoders, then serve it or score it alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import batched

import torch
from torch import Tensor, nn

from desktop_cir.errors import CirError
from desktop_cir.search.marks import Shown
from desktop_cir.search.request import Source
from trainer import estimating
from trainer.batching import Batches
from trainer.bench import Bench
from trainer.contest import Contest
from trainer.loop import Lesson, learn
from trainer.material import Material, some_hidden
from trainer.method import Run, Trial
from trainer.optimisers import parameter_groups
from trainer.options import STORED, Options
from trainer.precision import mixed_precision
from trainer.published.backbones import Backbones
from trainer.published.compositor import Compositor
from trainer.published.encoders import Encoders, Stored
from trainer.published.sharing import best_share, set_aside
from trainer.regularising import matched
from trainer.report import Point

LEAST_STEPS = 60
STORED_POOL = 1024  # Stored vectors cost little, so a batch gets further rivals.
AT_ONCE = 128  # when no gradients are kept
SHOWN_IN_CURVE = 256

# To encode a picture with each ResNet, the share of that in the last stage, and to read a text.
RESNET_FLOPS = {"resnet18": 3.6e9, "resnet34": 7.3e9, "resnet152": 2.3e10}
USUAL_RESNET_FLOPS, TUNED_SHARE, TEXT_FLOPS = 8.2e9, {"none": 0, "last": 0.2, "all": 1.6}, 2.5e9


@dataclass(frozen=True)
class Recipe:
    new_compositor: Callable[[], Compositor]
    needs_maps: bool
    batch: int
    rate: float
    decay: float
    flops_per_label: float  # of the compositor, forwards and backwards

    def check(self, options: Options) -> None:
        stored = [options.image_encoder, options.text_encoder].count(STORED)
        if stored and self.needs_maps:
            raise CirError("This method needs feature maps, and the library keeps none.")
        if stored == 1:
            raise CirError("Name both encoders or neither, for example resnet34 and bert.")
        if stored and options.tune != "none":
            raise CirError("The library's encoders are tuned by the method `deep`.")


class Study(nn.Module):
    def __init__(self, material: Material, recipe: Recipe, others: Sequence[Source] = ()) -> None:
        """`others` are pictures that will be scored besides those of the labels."""
        super().__init__()
        self._material, self._recipe, self._run = material, recipe, material.bench.run
        torch.manual_seed(self._run.seed)
        self.compositor = recipe.new_compositor()
        self.encoders: Encoders = (
            Stored(material)
            if self._run.options.image_encoder == STORED
            else Backbones(material, others, needs_maps=recipe.needs_maps)
        )
        self.to(material.device)

    def learn(self, rows: Sequence[int]) -> tuple[Point, ...]:
        material, recipe, run = self._material, self._recipe, self._run
        batches = Batches(material.targets[list(rows)], recipe.batch, run.seed)
        steps = max(LEAST_STEPS, run.options.epochs * batches.per_epoch)
        pool = STORED_POOL if isinstance(self.encoders, Stored) else 0
        watched = material.contest_alone(material.held_out[:SHOWN_IN_CURVE])
        groups = [
            *parameter_groups(self.compositor, recipe.rate, recipe.decay),
            *self.encoders.parameter_groups(recipe.rate, recipe.decay),
        ]

        def loss(step: int) -> Tensor:
            contest = material.contest_alone([rows[at] for at in batches[step]], pool, step * pool)
            with mixed_precision(run.device):
                return self._loss(contest, step / steps)

        def recall() -> float:
            return watched.recall(self.scores(watched.rows.tolist(), watched.pictures))

        return learn(run, Lesson("Training", self, groups, steps, loss, recall))

    @torch.no_grad()
    def scores(self, rows: Sequence[int], among: Sequence[Source]) -> Tensor:
        with mixed_precision(self._run.device):
            queries = torch.cat([self._queries(some) for some in batched(rows, AT_ONCE)])
            maps = map(self.encoders.pictures, batched(map(Shown, among), AT_ONCE))
            pictures = torch.cat([self.compositor.view(each) for each in maps])
        return queries @ pictures.T

    def _queries(self, rows: Sequence[int]) -> Tensor:
        # One picture more, so that searches by words alone also get maps of the right shape.
        needed, weights = self._material.layout(rows, [self._material.cases[0].target])
        reference = _mixed(weights, self.encoders.pictures(needed))
        return self.compositor.scaled(self.compositor(reference, self.encoders.texts(rows)))

    def _loss(self, contest: Contest, progress: float) -> Tensor:
        rows = contest.rows.tolist()
        needed, weights = self._material.layout(rows, contest.pictures)
        maps, text = self.encoders.pictures(needed), self.encoders.texts(rows)
        reference = _mixed(some_hidden(weights), maps)
        query = self.compositor(reference, text)

        def matching(pictures: Tensor) -> Tensor:
            return contest.loss(0, self.compositor.scaled(query) @ pictures.T)

        pictures = self.compositor.view(maps[: len(contest.pictures)])
        side = self.compositor.side_loss(reference, text, maps[contest.answers], query)
        return matched(self._run, matching, pictures, progress) + side


def fit(run: Run, recipe: Recipe) -> Trial:
    recipe.check(run.options)
    with run.timing("encoding"):
        material = Material(Bench.prepare(run))
        study = Study(material, recipe)
    with run.timing("training"):
        taught, aside = set_aside(material)
        curve, share = study.learn(taught), best_share(material, aside, study.scores)
        model = study.encoders.write(study.compositor, share)
    with run.timing("judging"):
        trial = material.bench.trial(model)
    settings = {"batch": recipe.batch, "rate": recipe.rate, "decay": recipe.decay, "share": share}
    return replace(trial, curve=curve, settings=settings, space=model.fingerprint)


def seconds(run: Run, recipe: Recipe) -> float:
    recipe.check(run.options)
    work, options = estimating.Work.of(run), run.options
    per_label, once, judging = recipe.flops_per_label, 0.0, 0.0
    if options.image_encoder != STORED:
        picture = RESNET_FLOPS.get(options.image_encoder, USUAL_RESNET_FLOPS)
        text = TEXT_FLOPS * (options.text_encoder != "lstm")
        per_label += 3 * (2 * picture * TUNED_SHARE[options.tune] + text * (options.tune == "all"))
        once = work.pictures * picture + work.labels * text
        judging = work.seconds_to_encode(work.pictures_judged)
    operations = once + options.epochs * work.labels * per_label
    return work.seconds_on_any_run() + work.seconds_for(operations) + judging


def _mixed(weights: Tensor, maps: Tensor) -> Tensor:
    return (weights.to(maps) @ maps.flatten(1)).view(-1, *maps.shape[1:])
