"""Whole runs, with the tiny model."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from PIL import Image

import trainer
from desktop_cir import CirError, Library, Round
from desktop_cir.arrays import unit
from desktop_cir.encoders.branches import new_branches
from desktop_cir.encoders.tokens import Tokenizer
from desktop_cir.encoders.towers import load_checkpoint
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.search.trained import COMPOSER
from tests.helpers import run, run_json
from tests.training.shop import found, held_out_targets, share_right, write_tinted
from trainer import loop, trunks
from trainer.bench import Bench
from trainer.methods import quick
from trainer.starting import Order, start


class StopError(Exception):
    pass


def train_until(library, step):
    """Stop at the first step that is this far on, and return its number."""

    def listener(progress):
        if isinstance(progress, trainer.TrainingProgress) and progress.done >= step:
            raise StopError(progress.done)

    with pytest.raises(StopError) as stop:
        trainer.train(library, listener=listener)
    return stop.value.args[0]


def test_a_run_learns_and_tells_what_it_did(labelled, tinted):
    before, steps = share_right(labelled, tinted), []
    assert trainer.estimate(labelled).seconds > 0
    report = trainer.train(labelled, seed=3, listener=steps.append)
    assert (report.activated, report.version, labelled.versions.active()) == (True, 1, 1)
    assert share_right(labelled, tinted) > max(0.8, 2 * before)
    assert report.trained_on + report.held_out == len(tinted)
    assert report.settings["seed"] == 3
    assert report.margin["recall@10"] > 0
    assert all(len(each.before) == len(each.after) == 5 for each in report.examples)
    curves = [step.curve for step in steps if isinstance(step, trainer.TrainingProgress)]
    assert curves[-1] == report.curve
    assert len(curves[0]) < len(report.curve)
    (version,) = labelled.versions.all()
    assert trainer.Report.from_json(version.report).examples == report.examples
    assert {file.suffix for file in version.folder.iterdir()} <= {".onnx", ".json"}

    # The graph finds what scoring every picture finds.
    for triplet in tinted[::20]:
        exact = found(labelled, *triplet.rounds, candidates="all")
        assert found(labelled, *triplet.rounds, candidates="graph") == exact


def test_the_networks_that_many_labels_bring_learn_and_serve(labelled, tinted, monkeypatch):
    monkeypatch.setattr(quick, "PLANS", [plan._replace(least_labels=0) for plan in quick.PLANS])
    monkeypatch.setitem(quick.SETTINGS, "least steps", 15)
    monkeypatch.setattr(quick, "LINEAR_SHARES", (0, 0))  # It would learn these labels alone.
    report = trainer.train(labelled)
    assert report.activated, report.message
    assert share_right(labelled, tinted) > 0.5


def test_too_few_labels_are_counted(labelled, tinted):
    assert trainer.estimate(labelled, triplets=tinted[:12]).more_needed == 18
    report = trainer.train(labelled, triplets=tinted[:12])
    assert (report.activated, report.more_needed) == (False, 18)
    assert "Add 18 more" in report.message


def test_copies_and_products_stay_on_one_side(tmp_path, tiny_model):
    tinted = write_tinted(tmp_path / "tinted")
    originals = [each.target for each in tinted]
    for path in originals[:40]:
        Image.open(path).resize((128, 128), Image.Resampling.NEAREST).save(f"{path}.big.png")
    rows = [f"{at // 2},{path.name}" for at, path in enumerate(originals[40:])]
    (tmp_path / "shop.csv").write_text("\n".join(["handle,image", *rows]))
    copies = [
        Triplet(t.rounds, t.target.with_name(f"{t.target.name}.big.png")) for t in tinted[:40]
    ]
    with Library(tmp_path / "library") as library:
        library.index([tmp_path / "tinted"], model=tiny_model)
        library.catalog.import_file(tmp_path / "shop.csv")
        held = held_out_targets(library, [*tinted, *copies])
    pairs = [*zip(originals, (each.target for each in copies), strict=False)]
    pairs += zip(originals[40::2], originals[41::2], strict=True)
    assert len(held) >= 30
    assert all((one in held) == (other in held) for one, other in pairs)


def test_a_stopped_run_resumes_to_the_same_result(trained, monkeypatch):
    monkeypatch.setattr(loop, "SECONDS_PER_CHECKPOINT", 0)
    trained.versions.use(0)
    train_until(trained, 10)
    assert trained.versions.active() == 0
    assert trainer.estimate(trained).resumes
    steps = []
    trainer.train(trained, listener=steps.append)
    assert min(step.done for step in steps if isinstance(step, trainer.TrainingProgress)) > 5
    resumed, whole = trained.versions.all()
    assert resumed.report["curve"] == whole.report["curve"]
    assert (resumed.folder / COMPOSER).read_bytes() == (whole.folder / COMPOSER).read_bytes()


def test_a_stopped_run_starts_again_if_its_split_has_changed(
    labelled, tinted, tmp_path, monkeypatch
):
    monkeypatch.setattr(loop, "SECONDS_PER_CHECKPOINT", 0)
    train_until(labelled, 10)
    assert train_until(labelled, 1) > 10
    rows = [f"{at // 2},{each.target.name}" for at, each in enumerate(tinted)]
    (tmp_path / "shop.csv").write_text("\n".join(["handle,image", *rows]))
    labelled.catalog.import_file(tmp_path / "shop.csv")
    assert train_until(labelled, 1) == 1


def test_damaged_vectors_of_the_labels_are_made_again(trained):
    (file,) = trained.versions.store.versions.work_folder.glob("*.db")
    file.write_bytes(b"damage" * 1000)
    assert train_until(trained, 1) == 1


KILLED = """
import shutil, sys
import psutil, trainer
from desktop_cir import Library

def die(*_):
    psutil.Process().kill()

def copy_half(source, copy):
    copy.write_bytes(source.read_bytes()[:100])
    die()

if sys.argv[2] == "saving":
    shutil.copyfile = copy_half
with Library(sys.argv[1]) as library:
    is_due = lambda step: sys.argv[2] == "training" and getattr(step, "curve", None)
    trainer.train(library, triplets=sys.argv[3], listener=lambda step: is_due(step) and die())
"""


@pytest.mark.parametrize("moment", ["training", "saving"])
def test_a_killed_run_leaves_the_active_version_whole(trained, tinted, tmp_path, moment):
    before = found(trained, *tinted[0].rounds)
    # New words, so that this run would win and be saved.
    file = write_triplets(tmp_path / "new.jsonl", tinted, lambda word: word[::-1])
    killed = subprocess.run([sys.executable, "-c", KILLED, trained.folder, moment, file])
    assert killed.returncode not in (0, 1)
    assert [version.number for version in trained.versions.all()] == [1]
    (step,) = tinted[0].rounds
    reply = run_json("search", step.text, "--image", step.image, "--library", trained.folder)
    assert [result["path"] for result in reply["results"][:10]] == [*map(str, before)]
    assert trainer.train(trained, triplets=file).activated


def test_the_command_keeps_the_good_rows_and_search_needs_no_torch(labelled, tinted, tmp_path):
    file = write_triplets(tmp_path / "labels.jsonl", tinted)
    file.write_text(file.read_text() + "\nnot JSON")
    report = run_json("train", "--triplets", file, "--library", labelled.folder)
    assert report["activated"]
    assert [reason.partition(":")[0] for reason in report["skipped"]] == ["Line 101"]
    search = [sys.executable, "-X", "importtime", "-m", "desktop_cir", "search", "velmora"]
    imports = subprocess.run(
        [*search, "--library", labelled.folder], capture_output=True, text=True
    )
    assert imports.returncode == 0
    assert "search.trained" in imports.stderr
    assert " torch\n" not in imports.stderr


def test_mistakes_are_named(labelled):
    with pytest.raises(CirError, match="no method 'slow'"):
        trainer.train(labelled, "slow")
    with pytest.raises(CirError, match="A seed"):
        trainer.train(labelled, seed=-1)
    finished = run("train", "--triplets", "absent.csv", "--library", labelled.folder)
    assert finished.returncode
    assert "absent.csv" in finished.stderr
    assert "Traceback" not in finished.stderr


def test_deep_serves_once_the_library_is_encoded_again(
    labelled, tinted, tmp_path, tiny_model, monkeypatch
):
    judged, trial = {}, Bench.trial
    monkeypatch.setattr(Bench, "trial", lambda *given: judged.update(given[2]) or trial(*given))
    untrained = found(labelled, *tinted[0].rounds)
    assert trainer.estimate(labelled, "deep").seconds > trainer.estimate(labelled).seconds
    report = trainer.train(labelled, "deep")
    assert report.activated
    assert labelled.versions.is_waiting()
    assert found(labelled, *tinted[0].rounds) == untrained
    with pytest.raises(CirError, match="being encoded again"):
        trainer.train(labelled)
    assert labelled.index(model=tiny_model) == len(tinted)
    assert not labelled.versions.is_waiting()
    assert share_right(labelled, tinted) > 0.8
    assert_indexed_alike(labelled, judged)
    outside = shutil.copy(tinted[0].rounds[0].image, tmp_path / "outside.png")
    assert found(labelled, Round(outside, text="velmora"), top=3)

    # Damage to the version closes neither the way forward nor the way back.
    (labelled.versions.all()[0].folder / COMPOSER).unlink()
    assert trainer.estimate(labelled).labels == len(tinted)
    labelled.versions.roll_back()
    assert found(labelled, *tinted[0].rounds) == untrained


def assert_indexed_alike(library, vectors):
    """The gate ran only the branch. Its numbers are small, so they are compared on their own."""
    run = start(library, "quick", Order(device="cpu"))
    ids = [run.store.pictures.id_of(shown.source) for shown in vectors]
    stored = np.array([run.store.spaces.vector(run.space, each) for each in ids], np.float32)
    judged, width = np.array([*vectors.values()]), run.original_model().dimensions
    assert np.allclose(judged[:, :width], stored[:, :width], atol=0.02)
    added = (unit(each[:, width:]) for each in (judged, stored))
    assert np.einsum("ij,ij->i", *added).min() > 0.98


def test_deep_tunes_on_the_tokens_that_torch_would_give(labelled, tiny_model):
    run = start(labelled, "deep", Order(device="cpu"))
    run.work.mkdir(parents=True)
    bench, (network, _) = Bench.prepare(run), load_checkpoint(tiny_model)
    model, texts = bench.searcher.model, ["a red boot", "no buckle, and longer"]
    branch = new_branches(network)[1]
    found = trunks.text_tokens(bench, network.text_model, branch, texts)
    ids = torch.from_numpy(np.concatenate([*map(Tokenizer(model.folder, model.tokens), texts)]))
    states = network.text_model(input_ids=ids, output_hidden_states=True).hidden_states
    cosines = [
        torch.cosine_similarity(torch.tensor(found[:, -1]).float(), each[:, -1]).min()
        for each in states
    ]
    assert np.argmax(cosines) == len(states) - 1 - len(branch.layers)
    assert max(cosines) > 0.98


def write_triplets(file, triplets, reword=str):
    rows = (
        {
            "reference": str(t.rounds[0].image),
            "text": reword(t.rounds[0].text),
            "target": str(t.target),
        }
        for t in triplets
    )
    file.write_text("\n".join(map(json.dumps, rows)))
    return file
