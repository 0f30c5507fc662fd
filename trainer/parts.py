"""Write trained composers as the two ONNX parts that searches run."""

import json
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from desktop_cir.library.versions import RANKER
from desktop_cir.search.pseudo_word import MAPPER
from desktop_cir.search.trained import ADAPTER, COMPOSER, WORDS, WORDS_READ
from trainer.exporting import export
from trainer.familiarity import Familiarity
from trainer.material import Material
from trainer.scorer import Inputs, Member, is_given


class _Part(nn.Module):
    def __init__(self, members: Sequence[Member], material: Material) -> None:
        super().__init__()
        self.members, self.original = members, slice(0, material.labelled.shape[1])
        self.scorers = nn.ModuleList(member.scorer for member in members)
        self.familiarity, self.openness = Familiarity(material.labelled), material.openness
        self.edges = sorted({self.original.stop, *(member.columns.stop for member in members)})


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
    run, width = material.bench.run, max(member.columns.stop for member in members)
    vectors = [torch.ones(1, width) for _ in range(3)]
    signed = torch.zeros(1, WORDS_READ, dtype=torch.int64), torch.zeros(1, WORDS_READ)
    export(_Composing(members, material), (*vectors, *signed), run.parts / COMPOSER)
    any_count = ({0: torch.export.Dim.DYNAMIC},)
    export(_Adapting(members, material), (torch.ones(2, width),), run.parts / ADAPTER, any_count)
    (run.parts / WORDS).write_text(json.dumps(material.words))
    run.inherit(RANKER, MAPPER)


def _read(vectors: Tensor, columns: slice) -> Tensor:
    return normalize(vectors[:, columns], dim=1)
