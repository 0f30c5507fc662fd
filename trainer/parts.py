"""Write trained composers as the two ONNX parts that searches run."""

import json
import logging
import shutil
import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from desktop_cir.library.versions import RANKER
from desktop_cir.search.trained import ADAPTER, COMPOSER, WORDS, WORDS_READ
from trainer.familiarity import Familiarity
from trainer.material import Material
from trainer.scorer import Inputs, Member, is_given


class _Part(nn.Module):
    def __init__(self, members: Sequence[Member], material: Material) -> None:
        super().__init__()
        self.members, self.original = members, members[0].columns
        self.scorers = nn.ModuleList(member.scorer for member in members)
        self.familiarity, self.openness = Familiarity(material.labelled), material.openness
        self.edges = sorted({member.columns.stop for member in members})


class _Composing(_Part):
    def forward(
        self, reference: Tensor, sentence: Tensor, wished: Tensor, words: Tensor, signs: Tensor
    ) -> Tensor:
        wished, queries, tastes, usuals = _read(wished, self.original), [], [], []
        for scorer, columns, share in self.members:
            read = Inputs(_read(reference, columns), _read(sentence, columns), wished, words, signs)
            query, taste = (share * each for each in scorer.query_and_taste(read))
            queries.append(pad(query, (columns.start, self.edges[-1] - columns.stop)))
            tastes.append(taste)
            usuals.append(torch.cat([query, taste], dim=1) @ scorer.usual[:, None])
        composed = [torch.stack(queries).sum(dim=0), *tastes, -torch.stack(usuals).sum(dim=0)]
        # Labels in a shop's own few words teach nothing about searches in other words.
        by_words = is_given(signs).clamp(min=self.openness)
        by_picture = self.familiarity(_read(reference, self.original))
        known = torch.where(is_given(reference) > 0, by_picture * by_words, is_given(signs))
        return torch.cat(composed, dim=1) * known


class _Adapting(_Part):
    def forward(self, vectors: Tensor) -> Tensor:
        spans = map(slice, [0, *self.edges], self.edges)
        view = [
            *(_read(vectors, span) for span in spans),
            *(scorer.traits(_read(vectors, columns)) for scorer, columns, _ in self.members),
            torch.ones_like(vectors[:, :1]),
        ]
        known: Tensor = self.familiarity(_read(vectors, self.original))
        return torch.cat(view, dim=1) * known


def write_parts(material: Material, members: Sequence[Member]) -> None:
    """The first member reads the original model's columns."""
    run, width = material.bench.run, max(member.columns.stop for member in members)
    vectors = [torch.ones(1, width) for _ in range(3)]
    signed = torch.zeros(1, WORDS_READ, dtype=torch.int64), torch.zeros(1, WORDS_READ)
    _export(_Composing(members, material), (*vectors, *signed), run.parts / COMPOSER)
    any_count = ({0: torch.export.Dim.DYNAMIC},)
    _export(_Adapting(members, material), (torch.ones(2, width),), run.parts / ADAPTER, any_count)
    (run.parts / WORDS).write_text(json.dumps(material.words))
    if run.active and (run.active.folder / RANKER).exists():
        shutil.copyfile(run.active.folder / RANKER, run.parts / RANKER)


def _read(vectors: Tensor, columns: slice) -> Tensor:
    return normalize(vectors[:, columns], dim=1)


def _export(
    part: _Part, example: tuple[Tensor, ...], file: Path, shapes: tuple[object, ...] | None = None
) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # It lists what torchvision would add.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # about torch's own code
        program = torch.onnx.export(
            part.cpu().eval(), example, dynamic_shapes=shapes, verbose=False
        )
    assert program
    for node in program.model.graph:
        node.metadata_props.clear()  # Stack traces, with the paths of this computer.
    program.save(file, external_data=False)
