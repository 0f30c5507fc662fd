"""With the model installed, no process of the product touches the network."""

import os
import shutil
import subprocess
import sys

import pytest

from desktop_cir import Library
from tests.helpers import command, write_picture
from tests.media.files import PDF_CARD, pdf, svg
from tests.training.shop import write_tinted

# strace sees what native libraries do, which Python's audit hooks would miss.
pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")

# ONNX Runtime and others keep quiet by themselves when they see one of these.
QUIETENING = ("CI", "GITHUB_", "GITLAB_", "ORT_", "HF_HUB_", "HF_XET_", "DO_NOT_TRACK")


def internet_calls(arguments, log):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(QUIETENING)
    }
    trace = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=%network", "--output", log]
    subprocess.run([*trace, *arguments], env=environment, check=True, capture_output=True)
    return [line for line in log.read_text().splitlines() if "AF_INET" in line]


def test_the_trace_sees_a_socket_in_a_child_process(tmp_path):
    child = [sys.executable, "-c", "import socket; socket.socket()"]
    parent = [sys.executable, "-c", f"import subprocess; subprocess.run({child!r})"]
    assert internet_calls(parent, tmp_path / "log")


def test_indexing_and_searching_open_no_socket(real_model, tmp_path):
    write_picture(tmp_path / "photos" / "a.png", 1)
    (tmp_path / "photos" / "b.pdf").write_bytes(pdf(PDF_CARD))
    (tmp_path / "photos" / "c.svg").write_bytes(svg('<rect width="9" height="9"/>'))
    for verb in (
        ["index", tmp_path / "photos"],
        ["search", "in red", "--image", write_picture(tmp_path / "outside.png", 2)],
    ):
        arguments = command(*verb, "--library", tmp_path / "library")
        assert internet_calls(arguments, tmp_path / "log") == []


def test_training_makes_no_connection(tiny_model, tmp_path):
    triplets = write_tinted(tmp_path / "tinted")
    with Library(tmp_path / "library") as library:
        library.index([tmp_path / "tinted"], model=tiny_model)
        for triplet in triplets:
            library.labels.add(triplet.rounds, triplet.target)
        arguments = command("train", "--method", "deep", "--library", library.folder)
        calls = internet_calls(arguments, tmp_path / "log")
        # For a UUID, libuuid opens a datagram socket to read the network card's address. Any use
        # of one names an address, and so still shows.
        assert [call for call in calls if "socket(AF_INET, SOCK_DGRAM" not in call] == []
        assert library.versions.active() == 1
