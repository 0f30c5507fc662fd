"""What a stopped run keeps on disk."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from desktop_cir.encoders.device import choose_device
from desktop_cir.progress import ignore
from trainer import features
from trainer.optimisers import make_optimiser, parameter_groups
from trainer.options import CHOICES
from trainer.report import Point
from trainer.resuming import resume, save_checkpoint


@pytest.mark.parametrize("name", CHOICES["optimiser"])
def test_a_convolution_with_its_channels_last_resumes_exactly(tmp_path, name):
    torch.manual_seed(0)
    maps, file = torch.randn(2, 4, 5, 5), tmp_path / "checkpoint"

    def new():
        module = torch.nn.Conv2d(4, 4, 3).to(memory_format=torch.channels_last)
        return module, make_optimiser(name, parameter_groups(module, 0.01, 0.1))

    def stepped(module, optimiser):
        optimiser.zero_grad()
        module(maps).square().sum().backward()
        optimiser.step()
        return module.weight

    unbroken, resumed = new(), new()
    stepped(*unbroken)
    save_checkpoint(file, *unbroken, [Point(1, 0.5)])
    assert resume(file, *resumed) == [Point(1, 0.5)]
    assert stepped(*resumed).equal(stepped(*unbroken))


def test_features_go_on_from_the_last_receipt(tmp_path):
    run = SimpleNamespace(device=choose_device("cpu"), listener=ignore)
    items, file, seen = range(300), tmp_path / "features.npy", []

    def encode(some):
        seen.extend(some)
        if len(seen) == 10 * features.BATCH_ON_CPU:
            raise KeyboardInterrupt
        return torch.tensor([[*some], [-item for item in some]]).T  # not in the order of a file

    with pytest.raises(KeyboardInterrupt):
        features.kept(run, file, "", items, encode)
    stopped_after = len(seen)
    rows = features.kept(run, file, "", items, encode)
    assert seen[stopped_after] == features.BATCHES_PER_RECEIPT * features.BATCH_ON_CPU
    np.testing.assert_array_equal(rows, [[item, -item] for item in items])
