"""How long a run will take here, from what is left to encode and how fast this machine is."""

import time
from dataclasses import dataclass

import numpy as np

from desktop_cir.encoders.cpu import TextEncoder
from desktop_cir.encoders.device import CORES, choose_device
from desktop_cir.encoders.model import Model
from trainer.bench import GALLERY
from trainer.cases import pictures_in, read_cases
from trainer.method import Run
from trainer.precision import flops, seconds_for
from trainer.remembering import RememberingEmbedder
from trainer.splitting import require_enough

TEXTS_PER_LABEL = 2.5  # new ones: its sentence, its description and the contrasts of its wishes
TEXTS_PER_PICTURE = 2.7  # in cost
# Loading torch and writing the parts; reading and scoring one label. Both in texts' worth.
OVERHEAD, TEXTS_PER_SCORING = 600, 0.3


@dataclass(frozen=True)
class Work:
    run: Run
    labels: int
    pictures: int
    new_labels: int
    new_pictures: int
    seconds_per_text: float

    @classmethod
    def of(cls, run: Run) -> "Work":
        cases, _ = read_cases(run)
        require_enough(len({case.target for case in cases}))
        model, pictures = run.original_model(), pictures_in(cases)
        embedder = RememberingEmbedder(run, model)
        return cls(
            run,
            labels=len(cases),
            pictures=len(pictures),
            new_labels=sum(not embedder.knows(case.rounds[-1].text.strip()) for case in cases),
            new_pictures=len(embedder.missing(pictures)),
            seconds_per_text=seconds_per_text(model),
        )

    @property
    def pictures_judged(self) -> int:
        return min(GALLERY, self.pictures + self.run.store.pictures.count()) + self.labels // 10

    def seconds_on_any_run(self) -> float:
        texts = OVERHEAD + TEXTS_PER_SCORING * self.labels + TEXTS_PER_LABEL * self.new_labels
        return texts * self.seconds_per_text + self.seconds_to_encode(self.new_pictures)

    def seconds_to_encode(self, pictures: int) -> float:
        ahead_of_cpu = max(1, flops(self.run.device) / flops(choose_device("cpu")))
        return pictures * TEXTS_PER_PICTURE * self.seconds_per_text / ahead_of_cpu

    def seconds_for(self, operations: float) -> float:
        return seconds_for(operations, self.run.device)


def seconds_per_text(model: Model) -> float:
    encode, texts = TextEncoder(model), ["a red boot"] * 2 * CORES
    times = [time.perf_counter()]
    for _ in range(3):
        encode(texts)
        times.append(time.perf_counter())
    return float(np.diff(times).min()) / len(texts)
