"""The published methods' parts, against worked examples."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from desktop_cir.encoders import store as models
from desktop_cir.encoders.cpu import TextEncoder
from desktop_cir.encoders.tokens import Tokenizer
from desktop_cir.encoders.towers import load_checkpoint
from trainer import regularising
from trainer.contest import Contest
from trainer.dropout import Dropout
from trainer.mapping import Prompt, both_ways
from trainer.optimisers import make_optimiser
from trainer.options import CHOICES
from trainer.projections import canonical
from trainer.published.compositor import WIDTH
from trainer.published.cosmo import Cosmo
from trainer.published.rotation import Complex, ComplexConvolution, Hilbert, rotated

seeds = st.integers(0, 1000)


def normal(seed, *shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


@given(seeds)
def test_a_rotation_multiplies_by_a_phase_and_its_conjugate_undoes_it(seed):
    real, imaginary, angles = 3 * normal(seed, 3, 16)
    turned = rotated(Complex(real, imaginary), angles)
    expected = torch.complex(real, imaginary) * torch.exp(1j * angles)
    torch.testing.assert_close(torch.complex(*turned), expected)
    torch.testing.assert_close(tuple(rotated(turned, -angles)), (real, imaginary))


@given(seeds)
def test_the_convolution_is_a_complex_one(seed):
    convolution, numbers = ComplexConvolution(2, 3), Complex(*normal(seed, 2, 4, 2, 9))
    weight = torch.complex(*convolution.weight)
    expected = torch.nn.functional.conv1d(torch.complex(*numbers), weight, padding=1)
    torch.testing.assert_close(torch.complex(*convolution(numbers).chunk(2, dim=1)), expected)


@pytest.mark.parametrize("fixture", ["tiny_model", "other_tiny_model"])
def test_a_real_word_in_the_placeholder_is_the_plain_text_in_training(fixture, request):
    folder = request.getfixturevalue(fixture)
    model, (network, _) = models.install(str(folder)), load_checkpoint(folder)
    prompt = Prompt(network, model)
    ids = torch.from_numpy(Tokenizer(model.folder, model.tokens)("a photo of q"))
    word = prompt.embedded(ids[prompt.slots[..., 0]])
    plain = network.get_text_features(input_ids=ids).pooler_output
    torch.testing.assert_close(prompt(word), torch.nn.functional.normalize(plain))
    assert not torch.allclose(prompt(-word), prompt(word))


def test_a_real_word_in_the_placeholder_is_the_plain_text_in_search(real_model):
    encoder, frame = TextEncoder(real_model), ("a photo of", ", in red")
    tokenize = Tokenizer(real_model.folder, real_model.tokens)
    _, slots = tokenize.with_slot(*frame)
    (token,) = tokenize("a photo of boots , in red")[slots]
    word = real_model.token_table()[token]
    expected = encoder(["a photo of boots , in red"])[0]
    np.testing.assert_allclose(encoder.around(frame, word), expected, atol=1e-6)


def test_the_matching_loss_leaves_out_the_reference():
    untrained = torch.tensor([[0, 0, -math.inf]])
    contest = Contest(torch.tensor([0]), [], torch.empty(0), untrained, torch.tensor([0]))
    learned = torch.tensor([[3.0, 1.0, 99.0]]).log()
    assert contest.loss(0, learned).item() == pytest.approx(-math.log(3 / 4))


def test_pic2words_loss_goes_both_ways():
    scores = torch.tensor([[6.0, 2.0, 2.0], [3.0, 1.0, 1.0]]).log()  # The last picture is a rival.
    to_pictures, to_prompts = -math.log(6 / 10 * 1 / 5) / 2, -math.log(6 / 9 * 1 / 3) / 2
    assert both_ways(scores).item() == pytest.approx((to_pictures + to_prompts) / 2)


@pytest.mark.parametrize(("progress", "share"), [(0, 1), (0.5, 0.606531), (1, 0.367879)])
def test_the_uncertainty_loss_and_its_schedule(progress, share, monkeypatch):
    blurred, losses = torch.tensor([[0.0, 2.0, 4.0]]), iter([3.0, 1.0])  # Its spread is 2.
    monkeypatch.setattr(regularising, "jittered", lambda _: blurred)
    loss = regularising.with_uncertainty(lambda _: next(losses), normal(0, 1, 3), progress)
    coarse = (3 / math.e**2 + 2) / 2
    assert loss.item() == pytest.approx(share * coarse + (1 - share) * 1, rel=1e-5)


def test_jitter_standardises_each_vector_and_blurs_it_by_its_own_spread():
    torch.manual_seed(0)
    vector = torch.tensor([0.0, 0.5, 1.0])  # The mean and the spread are 0.5.
    spread, mean = torch.std_mean(regularising.jittered(vector.expand(50_000, -1)), dim=0)
    assert mean.tolist() == pytest.approx([-0.5, 0.5, 1.5], abs=0.02)
    assert spread.tolist() == pytest.approx([0.5**0.5, 0.5, 0.5**0.5], abs=0.02)


def test_hilberts_side_losses(monkeypatch):
    hilbert, signs = Hilbert(), []
    hilbert.decoders = torch.nn.ModuleList([torch.nn.Identity(), torch.nn.Identity()])
    reference = torch.eye(2)[:, None]
    text, query, target = torch.full((2, 2), 2.0), torch.zeros(2, 2), reference.flip(0)

    def unchanged(picture, _, sign):
        signs.append(sign)
        return picture[:, 0]

    monkeypatch.setattr(hilbert, "forward", unchanged)
    # Each target lands on the other's reference, at a score of 16, and on its own at 0.
    rebuilding, symmetry = 1 / 2 + 4, math.log(1 + math.exp(16))
    loss = hilbert.side_loss(reference, text, target, query)
    assert loss.item() == pytest.approx(0.1 * rebuilding + 0.01 * symmetry)
    assert signs == [-1]


def test_cosmo_reads_a_map_as_a_set_of_positions():
    cosmo, reference, text = Cosmo(), normal(0, 2, 9, WIDTH), normal(1, 2, WIDTH)
    for parameter in cosmo.parameters():
        torch.nn.init.normal_(parameter, std=0.02)
    query = cosmo(reference, text)
    torch.testing.assert_close(cosmo(reference.flip(1), text), query, atol=1e-4, rtol=1e-4)
    assert not torch.allclose(cosmo(reference, text.flip(0)), query)


def test_a_canonical_projection_prefers_what_a_search_predicts_to_what_varies_most():
    asked, lighting = normal(0, 2, 500, 2)
    targets = torch.cat([asked, 3 * lighting], dim=1)
    matrix = canonical([asked], targets, width=2).matrix
    assert matrix[:2].norm() > 10 * matrix[2:].norm()


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.3), torch.ones(301, 333)
    assert (dropout(ones) == 0).float().mean().item() == pytest.approx(0.3, abs=0.01)
    assert dropout(ones).mean().item() == pytest.approx(1, abs=0.01)
    assert dropout.eval()(ones).equal(ones)


@pytest.mark.parametrize("name", CHOICES["optimiser"])
def test_each_optimiser_descends(name):
    point = torch.nn.Parameter(torch.ones(3))
    optimiser = make_optimiser(name, [{"params": [point], "lr": 0.005, "weight_decay": 0.0}])
    for _ in range(600):
        optimiser.zero_grad()
        point.square().sum().backward()
        optimiser.step()
    assert point.abs().max() < 0.1
