"""The published methods from end to end, with tiny encoders."""

import json

import numpy as np
import pytest
import torch
from PIL import Image

import trainer
from desktop_cir import CirError, Library, Round
from desktop_cir.search.pseudo_word import MAPPER
from desktop_cir.search.trained import COMPOSER
from tests.helpers import run, run_json
from tests.tiny_models import write_tiny_reader, write_tiny_resnet
from tests.training.shop import found, share_right
from trainer import Options
from trainer.published import readers, resnets
from trainer.published.compositor import WIDTH
from trainer.published.rotation import Hilbert

pytestmark = pytest.mark.usefixtures("short_studies")


@pytest.fixture
def resnet(tmp_path):
    return str(write_tiny_resnet(tmp_path / "resnet"))


def test_its_own_encoders_serve_searches_and_travel_with_the_version(
    labelled, tinted, tinted_pictures, resnet, tmp_path, tiny_model
):
    options, rounds = Options(image_encoder=resnet, optimiser="adamw"), tinted[0].rounds
    untrained = found(labelled, *rounds)
    assert trainer.estimate(labelled, "uncertainty", options=options).seconds > 0
    report = trainer.train(labelled, "uncertainty", options=options)
    assert report.activated, report.message
    labelled.index()
    assert share_right(labelled, tinted) > 0.8
    assert found(labelled, *rounds, composer="untrained")[:3] == untrained[:3]
    assert found(labelled, Round(text="velmora"))

    labelled.versions.export(1, tmp_path / "version.zip")
    assert str(tmp_path.parent).encode() not in (tmp_path / "version.zip").read_bytes()
    with Library(tmp_path / "other") as other:
        other.index([tinted_pictures], model=tiny_model)
        other.versions.import_file(tmp_path / "version.zip")
        other.index()
        assert found(other, *rounds) == found(labelled, *rounds)


def test_hilbert_runs_end_to_end_on_a_resnet_and_bert(labelled, tinted, resnet, tmp_path):
    bert = str(write_tiny_reader(tmp_path / "bert", "bert"))
    options = Options(image_encoder=resnet, text_encoder=bert, tune="all")
    report = trainer.train(labelled, "hilbert", options=options)
    assert report.activated, report.message
    labelled.index()
    assert share_right(labelled, tinted) > 0.8


@pytest.mark.parametrize("family", ["roberta", "deberta"])
def test_a_text_encoder_loads_and_padding_does_not_change_what_it_reads(tmp_path, family):
    reader, tokenizer = readers.load_pretrained(write_tiny_reader(tmp_path, family))
    ids = torch.tensor([tokenizer.encode("red").ids])
    torch.testing.assert_close(reader(ids), reader(ids[:, :5]))


@pytest.mark.parametrize(("tune", "side"), [("none", 2), ("last", 2), ("all", 4)])
def test_a_bottleneck_resnet_loads_and_is_cut_as_asked(tmp_path, tune, side):
    frozen, tuned, channels = resnets.load_resnet(write_tiny_resnet(tmp_path / "r", True), tune)
    pixels = torch.zeros(2, 64, 64, 3, dtype=torch.uint8)
    assert tuned(frozen(pixels)).shape == (2, channels, side, side)
    assert len(tuned) == {"none": 0, "last": 1, "all": 5}[tune]


@pytest.mark.parametrize("variant", ["real", "no-symmetry", "no-guidance", "no-mapping"])
def test_each_ablation_changes_what_is_minimised(variant):
    def loss(compositor):
        torch.manual_seed(1)
        reference, target, text = torch.randn(3, 4, 1, WIDTH)
        query = compositor.eval()(reference, text[:, 0])
        return compositor.side_loss(reference, text[:, 0], target, query).item()

    def built(name):
        torch.manual_seed(0)
        return Hilbert(name)

    assert loss(built("full")) == loss(built("full")) != loss(built(variant))


def test_adapting_needs_no_labels_and_keeps_what_labels_taught(trained, tinted):
    before = found(trained, *tinted[0].rounds, top=100, composer="trained")
    report = trainer.train(trained, "pic2word", triplets=[])
    assert (report.activated, report.is_on_pictures) == (True, True), report.message
    assert {COMPOSER, MAPPER} <= {part.name for part in trained.versions.all()[0].parts()}
    assert found(trained, *tinted[0].rounds, top=100, composer="trained") != before
    assert share_right(trained, tinted) > 0.8


def test_labels_judge_an_adaptation_where_there_are_enough(labelled):
    report = trainer.train(labelled, "pic2word")
    assert not report.is_on_pictures
    assert report.examples


def test_a_comparison_scores_each_run_and_changes_nothing(labelled, tinted, tmp_path):
    word_of = {each.target: each.rounds[0].text for each in tinted}
    searches = [
        {
            "rounds": [{"image": str(step.image), "text": step.text}],
            "relevant": [str(path) for path, word in word_of.items() if word == step.text],
        }
        for (step,) in (each.rounds for each in tinted[::10])
    ]
    test, plot = tmp_path / "test.jsonl", tmp_path / "losses.png"
    test.write_text("\n".join(map(json.dumps, searches)))
    arguments = ["compare", "--method", "hilbert", "--variant", "film", "--test", test]
    arguments += ["--vary", "variant=film,tirg", "--vary", "tune=last", "--plot", plot]
    film, tirg, impossible = run_json(*arguments, "--library", labelled.folder)["runs"]
    assert [tirg["name"], tirg["options"]["variant"]] == ["variant: tirg", "tirg"]
    for each in (film, tirg):
        assert each["scores"]["p@10"] > 80
        assert each["megabytes"] > 100
        assert each["curve"][-1]["loss"] < each["curve"][0]["loss"]
    assert "`deep`" in impossible["why_not_run"]
    assert np.asarray(Image.open(plot)).std() > 0
    assert not labelled.versions.all()
    assert not list(labelled.versions.store.versions.work_folder.glob("run-*"))
    assert "already exists" in run(*arguments, "--library", labelled.folder).stderr


def test_a_stopped_comparison_keeps_its_finished_runs(labelled):
    def compared(listener):
        options = Options(variant="film")
        return trainer.compare(
            labelled, "hilbert", {"optimiser": ["sgd"]}, options=options, listener=listener
        )

    def stop_at_the_second(progress):
        if progress.label.startswith("optimiser"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compared(stop_at_the_second)
    steps = []
    assert all(entry.scores["recall@50"] > 90 for entry in compared(steps.append))
    assert all(step.label.startswith("optimiser") for step in steps)


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        ("quick", {"variant": "tirg"}, "no choice of variant"),
        ("hilbert", {"optimiser": "adam"}, "no optimiser 'adam'"),
        ("hilbert", {"epochs": -1}, "whole number"),
        ("hilbert", {"text_encoder": "bert"}, "both encoders"),
        ("uncertainty", {"image_encoder": "library"}, "feature maps"),
        ("uncertainty", {"image_encoder": "vgg"}, "or a folder"),
        ("uncertainty", {"image_encoder": "."}, "holds no ResNet"),
    ],
)
def test_a_wrong_option_is_named(labelled, method, options, cause):
    with pytest.raises(CirError, match=cause):
        trainer.train(labelled, method, options=Options(**options))


def test_adapting_to_a_handful_of_pictures_is_refused(library):
    with pytest.raises(CirError, match="at least 30 different pictures"):
        trainer.estimate(library, "pic2word")
