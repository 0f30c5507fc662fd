"""Adapt to a library without labels: learn to put a picture into a sentence as one word.

Kuniaki Saito et al., "Pic2Word: Mapping Pictures to Words for Zero-shot Composed Image Retrieval"
(CVPR 2023).
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from desktop_cir.arrays import Floats, unit
from desktop_cir.encoders import checkpoints
from desktop_cir.encoders.towers import load_checkpoint
from desktop_cir.errors import CirError
from desktop_cir.search.pseudo_word import MAPPER
from trainer.bench import Bench, sample_of
from trainer.estimating import OVERHEAD, seconds_per_text
from trainer.exporting import export
from trainer.loop import Lesson, learn
from trainer.mapping import Mapper, Prompt, both_ways
from trainer.method import Run, TooFewLabelsError, Trial
from trainer.optimisers import parameter_groups
from trainer.options import Options
from trainer.precision import mixed_precision, round_weights, seconds_for
from trainer.ranks import best_first, ranks_in, scores_at
from trainer.regularising import matched
from trainer.splitting import group_targets, held_out_groups
from trainer.verdict import MIN_HELD_OUT

DEFAULTS = Options(optimiser="adamw", regularisation="none", epochs=1)
# Each prompt costs a pass through the text tower and a rival costs nothing. So where the paper has
# batches of 1,024, these are small and have that many rivals.
SETTINGS = {"batch": 16, "rivals": 1024, "least steps": 120, "most pictures": 4000}
RATE, DECAY = 2e-3, 0.1
JUDGED, WATCHED = 128, 16  # held-out pictures
FLOPS_PER_PROMPT = 2.2e10  # for the default model


def fit(run: Run) -> Trial:
    with run.timing("encoding"):
        model = run.original_model()
        training, held_out, groups = _split(run, model.dimensions)
        network, _ = load_checkpoint(checkpoints.obtain(model.source, run.listener).folder)
        round_weights(network, run.device)
        prompt = Prompt(network, model).to(run.device.kind)
        torch.manual_seed(run.seed)
        mapper = Mapper(training.cpu(), prompt.plain_word().cpu()).to(run.device.kind)

    @torch.no_grad()
    def ranks(count: int) -> list[int]:
        """Of the first held-out pictures, each sought by its own word."""
        with mixed_precision(run.device):
            prompts = prompt(mapper.eval()(held_out[:count]))
        scores = (prompts @ torch.cat([held_out, training]).T).cpu().numpy()
        return list(ranks_in(best_first(scores), range(len(scores))).tolist())

    def loss(step: int) -> Tensor:
        epoch, at = divmod(step * SETTINGS["batch"], len(training))
        order = np.roll(np.random.default_rng([run.seed, epoch]).permutation(len(training)), -at)
        pictures = training[order[: SETTINGS["rivals"]].tolist()]
        with mixed_precision(run.device):
            prompts = prompt.scale * prompt(mapper(pictures[: SETTINGS["batch"]]))
        return matched(run, lambda each: both_ways(prompts @ each.T), pictures, step / steps)

    def recall() -> float:
        return 100 * float(np.mean(np.array(ranks(WATCHED)) <= 10))

    with run.timing("training"):
        before, steps = ranks(JUDGED), _steps_for(run, len(training))
        parameters = parameter_groups(mapper, RATE, DECAY)
        lesson = Lesson("Adapting", mapper, parameters, steps, loss, recall, is_unruly=True)
        curve, after = learn(run, lesson), ranks(JUDGED)
        run.inherit()
        export(mapper, (training[:1].cpu(),), run.parts / MAPPER)
    with run.timing("judging"):
        trial = Trial(
            [*map(scores_at, before)],
            [*map(scores_at, after)],
            groups[:JUDGED],
            len(training),
            is_on_pictures=True,
        )
        with suppress(TooFewLabelsError):  # Labels tell more, where there are enough.
            trial = Bench.prepare(run).trial(run.model)
    return replace(trial, curve=curve, settings=SETTINGS)


def seconds(run: Run) -> float:
    count = min(run.store.pictures.count(), SETTINGS["most pictures"])
    _require_enough(count)
    prompts = _steps_for(run, count) * SETTINGS["batch"] + JUDGED
    texts = OVERHEAD + len(run.triplets) // 5
    adapting = seconds_for(prompts * FLOPS_PER_PROMPT, run.device)
    return texts * seconds_per_text(run.original_model()) + adapting


def _split(run: Run, width: int) -> tuple[Tensor, Tensor, list[int]]:
    """Vectors to train on, held-out ones, and the groups of those."""
    store = run.store
    stored = {
        key: store.spaces.vector(run.space, store.pictures.id_of(key) or 0)
        for key in sample_of(store, SETTINGS["most pictures"])
    }
    keys = [key for key, vector in stored.items() if vector is not None]
    _require_enough(len(keys))
    run.resume_only_on(keys)
    vectors: Floats = unit(np.array([stored[key] for key in keys], np.float32)[:, :width])
    groups = group_targets(store, keys, vectors, {})
    _require_enough(len(set(groups.values())))
    held = held_out_groups(keys, groups, JUDGED)
    is_held = np.array([groups[key] in held for key in keys])
    held_groups = [groups[key] for key in keys if groups[key] in held]
    training, held_out = (torch.from_numpy(vectors[each]) for each in (~is_held, is_held))
    return training.to(run.device.kind), held_out.to(run.device.kind), held_groups


def _steps_for(run: Run, pictures: int) -> int:
    return max(SETTINGS["least steps"], run.options.epochs * pictures // SETTINGS["batch"])


def _require_enough(pictures: int) -> None:
    if pictures < 2 * MIN_HELD_OUT:
        raise CirError(f"Adapting takes at least {2 * MIN_HELD_OUT} different pictures. Add more.")
