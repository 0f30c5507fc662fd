"""Write trained composers as the two ONNX parts that searches run."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from desktop_cir.search.trained import ADAPTER, COMPOSER, WORDS, WORDS_READ
from trainer.familiarity import Familiarity
from trainer.network import Composer


class Member(NamedTuple):
    composer: Composer
    columns: slice  # the part of a vector that it reads
    share: float = 1.0


class _Part(nn.Module):
    def __init__(self, members: Sequence[Member], familiarity: Familiarity) -> None:
        super().__init__()
        self.members, self.familiarity = members, familiarity
        self.composers = nn.ModuleList(member.composer for member in members)
        self.original = members[0].columns


class _Composing(_Part):
    def forward(
        self, reference: Tensor, sentence: Tensor, wished: Tensor, words: Tensor, signs: Tensor
    ) -> Tensor:
        wished = _read(wished, self.original)
        queries = [
            composer(_read(reference, columns), _read(sentence, columns), wished, words, signs)
            * (share / composer.trust())
            for composer, columns, share in self.members
        ]
        # A search without a picture is on known ground if it has a word that the labels had.
        has_picture = reference.abs().sum(dim=1, keepdim=True) > 0
        knows_a_word = signs.abs().amax(dim=1, keepdim=True)
        known = self.familiarity(_read(reference, self.original))
        return torch.cat(queries, dim=1) * torch.where(has_picture, known, knows_a_word)


class _Adapting(_Part):
    def forward(self, vectors: Tensor) -> Tensor:
        views = [
            composer.adapt(_read(vectors, columns)) - composer.usual_view
            for composer, columns, _ in self.members
        ]
        return torch.cat(views, dim=1) * self.familiarity(_read(vectors, self.original))


def write_parts(
    folder: Path, members: Sequence[Member], familiarity: Familiarity, words: Sequence[str]
) -> None:
    """The first member reads the original model's columns."""
    width = max(member.columns.stop for member in members)
    vectors = [torch.ones(1, width) for _ in range(3)]
    signed = torch.zeros(1, WORDS_READ, dtype=torch.int64), torch.zeros(1, WORDS_READ)
    _export(_Composing(members, familiarity), (*vectors, *signed), folder / COMPOSER)
    any_count = ({0: torch.export.Dim.DYNAMIC},)
    _export(_Adapting(members, familiarity), (torch.ones(2, width),), folder / ADAPTER, any_count)
    (folder / WORDS).write_text(json.dumps(list(words)))


def _read(vectors: Tensor, columns: slice) -> Tensor:
    return normalize(vectors[:, columns], dim=1)


def _export(
    part: _Part, example: tuple[Tensor, ...], file: Path, shapes: tuple[object, ...] | None = None
) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # It lists what torchvision would add.
    program = torch.onnx.export(part.cpu().eval(), example, dynamic_shapes=shapes, verbose=False)
    assert program
    for node in program.model.graph:
        node.metadata_props.clear()  # Stack traces, with the paths of this computer.
    program.save(file, external_data=False)
