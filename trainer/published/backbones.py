"""The papers' own encoders. What stays frozen runs once, and its output is kept on disk."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from desktop_cir.encoders import checkpoints
from desktop_cir.encoders import store as models
from desktop_cir.encoders.model import COMPANION, Model
from desktop_cir.encoders.tokens import TOKENIZERS_FILE, tidied
from desktop_cir.search.drafting import DRAFTER
from desktop_cir.search.marks import Shown
from desktop_cir.search.request import Source
from trainer.cases import pictures_in
from trainer.exporting import export
from trainer.features import Features, kept, pixels_of
from trainer.material import Material
from trainer.method import Run, digest_of
from trainer.optimisers import parameter_groups
from trainer.options import IMAGE_ENCODERS, TEXT_ENCODERS
from trainer.parts import write_parts
from trainer.precision import mixed_precision
from trainer.published import readers, resnets
from trainer.published.compositor import WIDTH, Compositor
from trainer.published.encoders import Encoders
from trainer.scorer import Inputs, Member, Scorer

RESNET_PACE, READER_PACE = 0.3, 0.03  # of pretrained weights, beside 1 for new ones
DROPOUT = 0.1
PICTURES_TO_SETTLE = 256


class Backbones(Encoders):
    def __init__(self, material: Material, others: Sequence[Source], *, needs_maps: bool) -> None:
        super().__init__()
        self._material, run = material, material.bench.run
        options, sentences = run.options, [*map(tidied, material.restated)]
        folder = _folder_of(run, options.image_encoder, IMAGE_ENCODERS)
        trunk, self.resnet, channels = resnets.load_resnet(folder, options.tune)
        # Short of training end to end, a coarser map saves two thirds of the compositor's work.
        coarser = nn.Identity() if options.tune == "all" else nn.AvgPool2d(3, 2, 1)
        self.pooling = coarser if needs_maps else nn.AdaptiveAvgPool2d(1)
        if options.tune == "none":
            trunk, self.pooling = trunk.append(self.pooling), nn.Identity()
        self.seeing = nn.Sequential(
            nn.BatchNorm2d(channels), nn.Dropout(DROPOUT), nn.Conv2d(channels, WIDTH, 1)
        )
        reader, self._tokenizer = (
            readers.new_lstm(sentences[: len(material.training)])
            if options.text_encoder == "lstm"
            else readers.load_pretrained(_folder_of(run, options.text_encoder, TEXT_ENCODERS))
        )
        is_tuned = options.text_encoder == "lstm" or options.tune == "all"
        self.reader = reader if is_tuned else nn.Identity()
        self.hearing = nn.Sequential(
            nn.BatchNorm1d(reader.width), nn.Dropout(DROPOUT), nn.Linear(reader.width, WIDTH)
        )
        # In a tuple, so that they are not part of this module and of its checkpoints.
        self._frozen = (trunk, nn.Identity() if is_tuned else reader.eval())
        encoded = self._tokenizer.encode_batch(sentences)
        self._ids = material.tensor([each.ids for each in encoded])
        self._lengths = np.array([sum(each.attention_mask) for each in encoded])
        self._said = None if is_tuned else self._read_once()
        shown = list(dict.fromkeys([*pictures_in(material.searches), *map(Shown, others)]))
        self._row_of = {each: row for row, each in enumerate(shown)}
        self._seen = self._see_once(shown, needs_maps)
        self.to(memory_format=torch.channels_last)

    def pictures(self, pictures: Sequence[Shown]) -> Tensor:
        seen = torch.from_numpy(self._seen[[self._row_of[each] for each in pictures]])
        features = seen.to(self._material.device).permute(0, 3, 1, 2)
        if self.training and len(self.resnet):
            features = resnets.shifted_and_mirrored(features)
        return self.maps(features.float())

    def maps(self, features: Tensor) -> Tensor:
        return torch.as_tensor(self.seeing(self.pooling(self.resnet(features))).flatten(2).mT)

    def texts(self, rows: Sequence[int]) -> Tensor:
        said = self.reader(self._trimmed(rows)) if self._said is None else self._said[list(rows)]
        return torch.as_tensor(self.hearing(said))

    def parameter_groups(self, rate: float, decay: float) -> list[dict[str, Any]]:
        is_pretrained = isinstance(self.reader, readers.Pretrained)
        return [
            *parameter_groups(nn.ModuleList([self.seeing, self.hearing]), rate, decay),
            *parameter_groups(self.resnet, RESNET_PACE * rate, decay),
            *parameter_groups(self.reader, (READER_PACE if is_pretrained else 1) * rate, decay),
        ]

    def write(self, compositor: Compositor, share: float) -> Model:
        material, run = self._material, self._material.bench.run
        original, scorer = material.bench.searcher.model, _Drafted(compositor)
        with torch.no_grad(), mixed_precision(run.device):
            maps = self.pictures(pictures_in(material.bench.training)[:PICTURES_TO_SETTLE])
        scorer.settle(normalize(maps.float().mean(dim=1)).cpu())
        side = original.preprocessing.side
        pixels = torch.zeros(1, side, side, 3, dtype=torch.uint8)
        export(_Companion(self._frozen[0], self), (pixels,), run.parts / COMPANION)
        example = (maps[:1].float().cpu().contiguous(), self._ids[:1].cpu())
        export(_Drafter(self._frozen[1], self, compositor), example, run.parts / DRAFTER)
        self._tokenizer.save(str(run.parts / TOKENIZERS_FILE))
        columns = slice(original.dimensions, original.dimensions + WIDTH)
        write_parts(material, [Member(scorer, columns, share)])
        return models.install(original.source, run.listener, run.parts / COMPANION)

    def _trimmed(self, rows: Sequence[int]) -> Tensor:
        ids = self._ids[list(rows)]
        return ids[:, : int(self._lengths[list(rows)].max())]

    def _read_once(self) -> Tensor:
        material, run = self._material, self._material.bench.run
        reader = self._frozen[1].to(material.device)
        file = run.features / f"{digest_of((run.options.text_encoder, material.restated))}.npy"
        # Like lengths together, so that little of a batch is padding.
        order = np.argsort(self._lengths, kind="stable").tolist()
        said = kept(run, file, "Preparing texts", order, lambda r: reader(self._trimmed(r)))
        return material.tensor(said[np.argsort(order)]).float()

    def _see_once(self, pictures: Sequence[Shown], needs_maps: bool) -> Features:
        bench, options = self._material.bench, self._material.bench.run.options
        trunk = self._frozen[0].to(self._material.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        name = digest_of((options.image_encoder, options.tune, needs_maps, pictures))
        return kept(
            bench.run,
            bench.run.features / f"{name}.npy",
            "Preparing pictures",
            pictures,
            lambda some: trunk(pixels_of(bench, some)).permute(0, 2, 3, 1),
        )


class _Companion(nn.Module):
    def __init__(self, trunk: nn.Module, backbones: Backbones) -> None:
        super().__init__()
        self.trunk, self.backbones = trunk, backbones

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        maps = self.backbones.maps(self.trunk(pixels))
        return maps.mean(dim=1), maps


class _Drafter(nn.Module):
    def __init__(self, frozen: nn.Module, backbones: Backbones, compositor: Compositor) -> None:
        super().__init__()
        self.hearing = nn.Sequential(frozen, backbones.reader, backbones.hearing)
        self.compositor = compositor

    def forward(self, maps: Tensor, ids: Tensor) -> Tensor:
        return torch.as_tensor(self.compositor(maps, self.hearing(ids)))


class _Drafted(Scorer):
    """The drafter has done the work, and its query arrives as the sentence."""

    def __init__(self, compositor: Compositor) -> None:
        super().__init__(WIDTH, 1)
        self._scale = compositor.length.item() ** 2

    def query_and_taste(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        return self._scale * inputs.sentence, self.traits(inputs.sentence)

    def traits(self, vectors: Tensor) -> Tensor:
        return torch.zeros_like(vectors[:, :1])


def _folder_of(run: Run, encoder: str, sources: dict[str, str]) -> Path:
    source = sources.get(encoder, encoder)
    return checkpoints.obtain(source, run.listener, of_any_family=True).folder
