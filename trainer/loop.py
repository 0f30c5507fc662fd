"""The one training loop: its schedule, its progress, and when it saves."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from desktop_cir.errors import CirError
from trainer.method import Run
from trainer.optimisers import clip, make_optimiser
from trainer.report import Point, TrainingProgress
from trainer.resuming import resume, save_checkpoint

WARM_UP_SHARE = 0.1
POINTS, POINTS_WITH_RECALL = 120, 8
SECONDS_PER_CHECKPOINT = 30


@dataclass(frozen=True)
class Lesson:
    name: str
    module: nn.Module
    groups: list[dict[str, Any]]  # parameter groups, at their peak rates for Adam
    steps: int
    loss: Callable[[int], Tensor]  # It may depend only on the step and on torch's generator.
    recall: Callable[[], float]  # It is only shown, so the held-out labels decide nothing here.
    optimiser: str = ""  # if the run's own does not suit it
    is_unruly: bool = False  # Some of its gradients are far longer than the rest.


def learn(run: Run, lesson: Lesson, earlier: Sequence[Point] = ()) -> tuple[Point, ...]:
    """Train the lesson's module, and return the curve, continued from `earlier`."""
    optimiser = make_optimiser(lesson.optimiser or run.options.optimiser, lesson.groups)
    if lesson.is_unruly:
        optimiser.register_step_pre_hook(clip)
    peaks = [group["lr"] for group in optimiser.param_groups]
    file, offset = run.work / f"{lesson.name}.safetensors", earlier[-1].step if earlier else 0
    curve = resume(file, lesson.module, optimiser) or list(earlier)
    first = curve[-1].step - offset if curve else 0
    steps_per_point, losses = max(1, lesson.steps // POINTS), []
    started = saved = time.perf_counter()
    for step in range(first, lesson.steps):
        torch.manual_seed(run.seed * 1_000_003 + step)  # So a resumed run repeats an unbroken one.
        for group, peak in zip(optimiser.param_groups, peaks, strict=True):
            group["lr"] = peak * rate_at(step, lesson.steps)
        lesson.module.train()
        optimiser.zero_grad()
        loss = lesson.loss(step)
        if not loss.isfinite():
            raise CirError("Training diverged, and search is unchanged. Try another seed.")
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        losses.append(loss.item())
        done = step + 1
        if len(losses) == steps_per_point or done == lesson.steps:
            curve.append(_point(lesson, done, offset, losses))
            losses = []
            if time.perf_counter() - saved > SECONDS_PER_CHECKPOINT:
                save_checkpoint(file, lesson.module, optimiser, curve)
                saved = time.perf_counter()
        rate = (done - first) / (time.perf_counter() - started)
        run.listener(TrainingProgress("train", lesson.name, done, lesson.steps, rate, tuple(curve)))
    if first < lesson.steps:
        save_checkpoint(file, lesson.module, optimiser, curve)
    lesson.module.eval()
    return tuple(curve)


def rate_at(step: int, steps: int) -> float:
    """As a share of the peak: up in a straight line, then down to nothing."""
    return min(1, (step + 1) / (WARM_UP_SHARE * steps), (1 - step / steps) / (1 - WARM_UP_SHARE))


def _point(lesson: Lesson, done: int, offset: int, losses: list[float]) -> Point:
    part, before = (POINTS_WITH_RECALL * at // lesson.steps for at in (done, done - len(losses)))
    recall = None
    if part > before or done == len(losses):
        lesson.module.eval()
        with torch.no_grad():
            recall = round(lesson.recall(), 2)
    return Point(offset + done, round(sum(losses) / len(losses), 4), recall)
