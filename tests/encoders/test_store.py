import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from desktop_cir import CirError
from desktop_cir.encoders import checkpoints, store
from desktop_cir.encoders.cpu import TextEncoder
from desktop_cir.encoders.model import TEXT_TOWER


def test_the_default_model_is_known_by_its_fingerprint(real_model):
    checkpoint = checkpoints.obtain(checkpoints.DEFAULT_MODEL, lambda _: None)
    assert checkpoint.fingerprint() == real_model.fingerprint == checkpoints.DEFAULT_FINGERPRINT


def test_a_checkpoint_is_one_model_wherever_it_lies(tiny_model, other_tiny_model, tmp_path):
    copy = shutil.copytree(tiny_model, tmp_path / "copy")
    assert store.install(str(copy)) == store.install(str(tiny_model))
    with pytest.raises(CirError, match="has changed"):
        store.require("0" * 16, str(other_tiny_model))


def test_a_damaged_export_is_made_again(tiny_model, tmp_path, monkeypatch):
    whole = store.install(str(tiny_model))
    monkeypatch.setenv("DESKTOP_CIR_MODELS", str(tmp_path))
    tower = shutil.copytree(whole.folder, tmp_path / whole.folder.name) / TEXT_TOWER
    assert store.installed(whole.fingerprint)
    tower.write_bytes(tower.read_bytes()[::-1])
    assert not store.installed(whole.fingerprint)
    repaired = store.require(whole.fingerprint, whole.source)
    assert TextEncoder(repaired)(["red"]) == pytest.approx(TextEncoder(whole)(["red"]), abs=1e-4)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "model.safetensors").unlink(), "no weights"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"x"), "does not load"),
        (lambda folder: (folder / "config.json").unlink(), "config.json"),
        (
            lambda folder: (folder / "config.json").write_text(json.dumps({"model_type": "bert"})),
            "bert",
        ),
    ],
)
def test_a_bad_model_folder_names_its_fault(tiny_model, tmp_path, spoil, cause):
    spoil(shutil.copytree(tiny_model, tmp_path / "model"))
    with pytest.raises(CirError, match=cause):
        store.install(str(tmp_path / "model"))


def test_a_bundle_with_the_model_downloads_nothing(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    inside = shutil.copytree(tiny_model, tmp_path / "default-model")
    checkpoint = checkpoints.obtain(checkpoints.DEFAULT_MODEL, lambda _: None)
    assert checkpoint.folder == inside
    assert checkpoints.is_default(checkpoint.source)


def test_a_failed_download_says_what_to_do(tmp_path, monkeypatch):
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", str(10**9))
        with pytest.raises(CirError, match=r"Could not download .* try again"):
            store.install()
        assert asked
        hub.shutdown()
