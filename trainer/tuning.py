"""Tune the branches of both towers, together with a composer that reads them."""

from collections.abc import Sequence
from itertools import batched
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from desktop_cir.arrays import Floats, unit
from desktop_cir.encoders import checkpoints
from desktop_cir.encoders.branches import Branch, new_branches
from desktop_cir.encoders.cpu import encoder_threads
from desktop_cir.encoders.model import IMAGE_TOWER, Model
from desktop_cir.encoders.towers import ImageTower, load_checkpoint
from desktop_cir.indexing.flow import Meter
from desktop_cir.search.marks import Shown
from trainer import trunks
from trainer.batching import Batches
from trainer.cases import pictures_in
from trainer.contest import Contest
from trainer.cutting import branch_of
from trainer.features import Features
from trainer.loop import Lesson
from trainer.material import Material, with_some_references_hidden
from trainer.network import Network
from trainer.optimisers import parameter_groups
from trainer.precision import mixed_precision, round_weights
from trainer.regularising import matched
from trainer.scorer import Member, principal_axes

SETTINGS = {
    "tuning batch": 64,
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
        round_weights(network, self._run.device)
        tower = ImageTower(network, processor).to(material.device)
        texts = network.text_model.to(material.device)
        self._texts = trunks.text_tokens(bench, texts, self._for_texts, material.restated)
        self._pictures = trunks.picture_tokens(bench, tower, self._for_pictures, pictures)

        torch.manual_seed(self._run.seed)
        labelled, said = material.labelled.cpu(), material.sentences.cpu()
        axes = principal_axes(labelled)[1][:, -self._for_pictures.projection.out_features :].T
        self.composer = Network(
            _project(self._for_pictures, axes, labelled),
            _project(self._for_texts, axes, said),
            len(material.words),
            wished_width=labelled.shape[1],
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
        material, run = self._material, self._run
        batches = Batches(material.targets, int(SETTINGS["tuning batch"]), run.seed)
        steps = batches.per_epoch * run.options.epochs
        held_out = material.helped(
            material.contest(material.held_out, 0, with_references=True), others
        )

        def loss(step: int) -> Tensor:
            contest = material.contest_alone(batches[step])
            queries, pictures = self(contest)
            return matched(
                run, lambda each: contest.loss(0, queries @ each.T), pictures, step / steps
            )

        def recall() -> float:
            queries, pictures = self(held_out)
            return held_out.recall(share * queries @ pictures.T)

        groups = [
            {
                "params": self.branches.parameters(),
                "lr": SETTINGS["branch rate"],
                "weight_decay": DECAY,
            },
            *parameter_groups(self.composer, SETTINGS["composer rate"], DECAY),
        ]
        return Lesson("Tuning the encoders", self, groups, steps, loss, recall)

    def forward(self, contest: Contest) -> tuple[Tensor, Tensor]:
        """The contest's queries and pictures."""
        rows = contest.rows.tolist()
        needed, shares = self._material.layout(rows, contest.pictures)
        with mixed_precision(self._run.device):
            vectors = self.pictures(needed)
            inputs = self._material.inputs(contest.rows)._replace(
                reference=nn.functional.normalize(shares @ vectors),
                sentence=self._encoded(self._for_texts, self._texts, rows),
            )
            inputs = with_some_references_hidden(inputs) if self.training else inputs
            rivals = self.composer.pictures(vectors[: len(contest.pictures)])
            queries, pictures = self.composer(inputs, rivals)
        return queries.float(), pictures.float()

    def pictures(self, pictures: Sequence[Shown]) -> Tensor:
        rows = [self._row_of[shown] for shown in pictures]
        return self._encoded(self._for_pictures, self._pictures, rows)

    def vectors_with(self, model: Model, pictures: Sequence[Shown]) -> dict[Shown, Floats]:
        """What the exported model makes of those that are labelled. Only its branch has to run."""
        branch = branch_of(model.folder / IMAGE_TOWER, self._run.work / "branch")
        original = self._material.bench.searcher.embedder

        def vector(shown: Shown) -> Floats:
            added = branch.output(self._pictures[self._row_of[shown]].astype(np.float32))
            return unit(np.r_[original.picture(shown.source, shown.crop), added])

        labelled = [shown for shown in pictures if shown in self._row_of]
        meter = Meter("Encoding the labels' pictures", len(labelled), self._run.listener)
        vectors: dict[Shown, Floats] = {}
        for some in batched(labelled, AT_ONCE):
            vectors.update(zip(some, encoder_threads().map(vector, some), strict=True))
            meter.advance(len(some))
        return vectors

    def _encoded(self, branch: Branch, tokens: Features, rows: list[int]) -> Tensor:
        vectors = []
        for some in batched(rows, AT_ONCE):
            block = torch.from_numpy(tokens[list(some)])
            if self.training and branch.is_for_pictures:
                count = int(PATCHES_SEEN * block.shape[1])
                seen = torch.rand(block.shape[:2]).argsort()[:, :count]
                block = block.take_along_dim(seen[..., None], dim=1)
            vectors.append(branch(block.to(self._material.device).float()).float())
        return torch.cat(vectors)


@torch.no_grad()
def _project(branch: Branch, axes: Tensor, vectors: Tensor) -> Tensor:
    """Start the branch's projection on these axes, and return the vectors as it will give them."""
    branch.projection.weight.copy_(axes)
    branch.projection.bias.copy_(-axes @ vectors.mean(dim=0))
    return nn.functional.normalize(branch.projection(vectors))
