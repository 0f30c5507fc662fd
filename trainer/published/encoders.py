"""What a published compositor sees and hears, and the simplest case: the library's vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from desktop_cir.encoders.model import Model
from desktop_cir.search.marks import Shown
from trainer.matcher import PICTURE_WIDTH, SENTENCE_WIDTH, Noise
from trainer.material import Material
from trainer.optimisers import parameter_groups
from trainer.parts import write_parts
from trainer.projections import Projection, canonical, principal
from trainer.published.compositor import WIDTH, Compositor
from trainer.scorer import Inputs, Member, Scorer, is_given


class Encoders(nn.Module):
    def pictures(self, pictures: Sequence[Shown]) -> Tensor:
        """Pictures x positions x width."""
        raise NotImplementedError

    def texts(self, rows: Sequence[int]) -> Tensor:
        """For rows of the material."""
        raise NotImplementedError

    def parameter_groups(self, rate: float, decay: float) -> list[dict[str, Any]]:
        return parameter_groups(self, rate, decay)

    def write(self, compositor: Compositor, share: float) -> Model:
        """Write the version's parts, and return the model whose vectors they rank."""
        raise NotImplementedError


class Stored(Encoders):
    def __init__(self, material: Material) -> None:
        super().__init__()
        self._material, self._embedder = material, material.bench.searcher.embedder
        shown = (material.cases[row].marks.exemplars for row in material.training)
        references = torch.stack([self._vectors(each).sum(dim=0) for each in shown])
        clues = [normalize(references).cpu(), material.sentences.cpu()]
        self.seeing = _adapter(canonical(clues, torch.from_numpy(material.targets), PICTURE_WIDTH))
        self.hearing = _adapter(principal(material.sentences.cpu(), SENTENCE_WIDTH))

    def pictures(self, pictures: Sequence[Shown]) -> Tensor:
        return torch.as_tensor(self.seeing(self._vectors(pictures))[:, None])

    def texts(self, rows: Sequence[int]) -> Tensor:
        return torch.as_tensor(self.hearing(self._material.said[torch.as_tensor(rows)]))

    def write(self, compositor: Compositor, share: float) -> Model:
        material, model = self._material, self._embedder.model
        scorer = _OnStored(self, compositor, model.dimensions).to(material.device)
        scorer.settle(material.labelled)
        write_parts(material, [Member(scorer, slice(0, model.dimensions), share)])
        return model

    def _vectors(self, pictures: Sequence[Shown]) -> Tensor:
        vectors = [self._embedder.picture(each.source, each.crop) for each in pictures]
        width = self._embedder.model.dimensions
        return self._material.tensor(np.array(vectors, np.float32).reshape(-1, width))


class _OnStored(Scorer):
    def __init__(self, stored: Stored, compositor: Compositor, width: int) -> None:
        super().__init__(width, WIDTH)
        self.seeing, self.hearing, self.compositor = stored.seeing, stored.hearing, compositor

    def query_and_taste(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        reference = self.seeing(inputs.reference) * is_given(inputs.reference)
        query = self.compositor(reference[:, None], self.hearing(inputs.sentence))
        return torch.zeros_like(inputs.reference), self.compositor.scaled(query)

    def traits(self, vectors: Tensor) -> Tensor:
        return self.compositor.scaled(self.seeing(vectors))


def _adapter(projection: Projection) -> nn.Sequential:
    return nn.Sequential(projection, Noise(), nn.Linear(projection.width, WIDTH))
