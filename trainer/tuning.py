"""Tune the branches of both towers, together with a composer that reads them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from desktop_cir.arrays import Floats, Ids
from desktop_cir.encoders import checkpoints
from desktop_cir.encoders.branches import Branch, new_branches
from desktop_cir.encoders.towers import ImageTower, load_checkpoint
from desktop_cir.search.marks import Shown
from trainer import trunks
from trainer.cases import pictures_in
from trainer.loop import Lesson
from trainer.material import Contest, Material, with_some_references_hidden
from trainer.network import Network
from trainer.precision import mixed_precision, round_weights
from trainer.scorer import Member, principal_axes

SETTINGS = {
    "tuning epochs": 6,
    "tuning batch": 64,
    "lookalikes": 16,
    "branch rate": 1e-4,
    "composer rate": 1e-3,
}
DECAY = 0.05
PATCHES_SEEN = 0.75  # in each step. It saves time, and a picture never looks the same twice.
AT_ONCE = 128  # when no gradients are kept


class Tuning(nn.Module):
    def __init__(self, material: Material) -> None:
        super().__init__()
        self._material, self._run = material, material.bench.run
        bench, model = material.bench, material.bench.searcher.model
        network, processor = load_checkpoint(
            checkpoints.obtain(model.source, bench.run.listener).folder
        )
        self.branches = new_branches(network)
        pictures = pictures_in(material.cases)
        self._row_of = {shown: row for row, shown in enumerate(pictures)}
        sentences = [query.reading.sentence for query in material.queries]
        round_weights(network, self._run.device)
        tower = ImageTower(network, processor).to(material.device)
        texts = network.text_model.to(material.device)
        self._texts = trunks.text_tokens(bench, texts, self._for_texts, sentences)
        self._pictures = trunks.picture_tokens(bench, tower, self._for_pictures, pictures)

        torch.manual_seed(self._run.seed)
        labelled, said = material.labelled.cpu(), material.sentences.cpu()
        axes = principal_axes(labelled)[1][:, -self._for_pictures.projection.out_features :].T
        self.composer = Network(
            _project(self._for_pictures, axes, labelled),
            _project(self._for_texts, axes, said),
            len(material.words),
            wished_width=labelled.shape[1],
            trusts=False,
        )
        self.requires_grad_().to(material.device)

    @property
    def _for_pictures(self) -> Branch:
        return cast(Branch, self.branches[0])

    @property
    def _for_texts(self) -> Branch:
        return cast(Branch, self.branches[1])

    def lesson(self, others: Sequence[Member], share: float) -> Lesson:
        """The recall shown is that of this composer, at its share, together with the others."""
        material, count = self._material, len(self._material.training)
        size = int(SETTINGS["tuning batch"])
        per_epoch = max(1, count // size)
        targets = material.bench.searcher.vectors([case.target for case in material.bench.training])
        held_out = material.helped(
            material.contest(material.held_out, 0, with_references=True), others
        )

        @lru_cache(maxsize=1)
        def batches(epoch: int) -> list[Ids]:
            random = np.random.default_rng([self._run.seed, epoch])
            bunches = list(_lookalikes(np.arange(count), targets, random))
            shuffled = np.concatenate([bunches[at] for at in random.permutation(len(bunches))])
            return np.array_split(shuffled, per_epoch)

        def loss(step: int) -> Tensor:
            rows = batches(step // per_epoch)[step % per_epoch].tolist()
            contest = material.contest(rows, 0, with_references=True)
            return contest.loss(self.composer.trust(), self.scores(contest))

        def recall() -> float:
            return held_out.recall(share * self.scores(held_out))

        groups = [
            {
                "params": self.branches.parameters(),
                "lr": SETTINGS["branch rate"],
                "weight_decay": DECAY,
            },
            *self.composer.parameter_groups(SETTINGS["composer rate"], DECAY),
        ]
        steps = per_epoch * int(SETTINGS["tuning epochs"])
        return Lesson("Tuning the encoders", self, groups, steps, loss, recall)

    def scores(self, contest: Contest) -> Tensor:
        rows = contest.rows.tolist()
        marks = [self._material.cases[row].marks for row in rows]
        references = [each.references or tuple(map(Shown, each.liked)) for each in marks]
        rivals = [*map(Shown, contest.pictures)]
        needed = list(dict.fromkeys([*rivals, *(shown for each in references for shown in each)]))
        sums = torch.tensor([[shown in each for shown in needed] for each in map(set, references)])
        with mixed_precision(self._run.device):
            vectors = self.pictures(needed)
            inputs = self._material.inputs(contest.rows)._replace(
                reference=nn.functional.normalize(sums.to(vectors) @ vectors),
                sentence=self._encoded(self._for_texts, self._texts, rows),
            )
            inputs = with_some_references_hidden(inputs) if self.training else inputs
            return torch.as_tensor(self.composer(inputs, vectors[: len(rivals)]))

    def pictures(self, pictures: Sequence[Shown]) -> Tensor:
        rows = [self._row_of[shown] for shown in pictures]
        return self._encoded(self._for_pictures, self._pictures, rows)

    def _encoded(self, branch: Branch, tokens: trunks.Tokens, rows: list[int]) -> Tensor:
        vectors = []
        for at in range(0, len(rows), AT_ONCE):
            block = torch.from_numpy(tokens[rows[at : at + AT_ONCE]])
            if self.training and branch.is_for_pictures:
                seen = torch.rand(block.shape[:2]).argsort()[
                    :, : int(PATCHES_SEEN * block.shape[1])
                ]
                block = block.take_along_dim(seen[..., None], dim=1)
            vectors.append(branch(block.to(self._material.device).float()).float())
        return torch.cat(vectors)


@torch.no_grad()
def _project(branch: Branch, axes: Tensor, vectors: Tensor) -> Tensor:
    """Start the branch's projection on these axes, and return the vectors as it will give them."""
    branch.projection.weight.copy_(axes)
    branch.projection.bias.copy_(-axes @ vectors.mean(dim=0))
    return nn.functional.normalize(branch.projection(vectors))


def _lookalikes(rows: Ids, vectors: Floats, random: np.random.Generator) -> Iterator[Ids]:
    """Small bunches of similar targets. A batch has few rivals, so they had better be hard."""
    if len(rows) <= SETTINGS["lookalikes"]:
        yield rows
        return
    one, other = vectors[random.choice(rows, 2, replace=False)]
    for half in np.array_split(rows[np.argsort(vectors[rows] @ (one - other))], 2):
        yield from _lookalikes(half, vectors, random)
