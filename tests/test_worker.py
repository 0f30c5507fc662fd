import math
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from desktop_cir.errors import CirError
from desktop_cir.progress import Progress
from desktop_cir.worker import Worker, WorkerDiedError, WorkerTimeoutError
from tests.indexing.observing import eventually, has_ended


def refuse():
    raise CirError("Do something else.")


def chatter():
    print("noise", flush=True)
    os.write(1, b"more noise")
    return sys.stdin.read()


def count_to(total, listener):
    for done in range(total):
        listener(Progress("encode", "Counting", done, total))
    return total


def hold_the_gil(flag):
    Path(flag).touch()
    re.match("(a+)+b", "a" * 100)


def start_parent(code):
    preamble = "from tests.test_worker import *\nworker = Worker()\n"
    return psutil.Popen(
        [sys.executable, "-c", preamble + code],
        cwd=Path(__file__).parents[1],
        stdout=subprocess.PIPE,
    )


@pytest.fixture
def worker():
    with Worker() as started:
        yield started


def test_one_child_serves_calls_and_passes_errors_on(worker):
    child = worker.call(os.getpid)
    assert child != os.getpid()
    with pytest.raises(CirError, match="Do something else"):
        worker.call(refuse)
    with pytest.raises(RuntimeError, match="ValueError"):
        worker.call(math.sqrt, -1)
    assert worker.call(chatter) == ""
    assert worker.call(os.getpid) == child


def test_a_listener_hears_everything_and_can_stop_the_work(worker):
    heard = []
    assert worker.call(count_to, 3, listener=heard.append) == 3
    assert [each.done for each in heard] == [0, 1, 2]
    child = psutil.Process(worker.call(os.getpid))
    with pytest.raises(CirError, match="Do something else"):
        worker.call(count_to, 3, listener=lambda _: refuse())
    assert has_ended(child)


def test_it_starts_again_after_a_crash_or_a_timeout(worker):
    with pytest.raises(WorkerDiedError):
        worker.call(os._exit, 3)
    with pytest.raises(WorkerTimeoutError):
        worker.call(time.sleep, 600, timeout=0.2)
    assert worker.call(abs, -1) == 1


def test_closing_from_another_thread_ends_the_call_and_every_process(worker, tmp_path):
    others = set(psutil.Process().children())

    def close_when_busy():
        eventually((tmp_path / "busy").exists)
        worker.close()

    closer = threading.Thread(target=close_when_busy)
    closer.start()
    with pytest.raises(WorkerDiedError):
        worker.call(hold_the_gil, tmp_path / "busy")
    closer.join()
    assert set(psutil.Process().children()) <= others
    with pytest.raises(WorkerDiedError, match="stopped"):
        worker.call(abs, -1)


def test_a_child_that_holds_the_gil_ends_with_its_killed_parent(tmp_path):
    with start_parent(f"worker.call(hold_the_gil, {str(tmp_path / 'busy')!r})") as parent:
        eventually((tmp_path / "busy").exists)
        children = parent.children(recursive=True)
        parent.kill()
    assert children
    eventually(lambda: all(map(has_ended, children)))


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs job control")
def test_time_spent_suspended_is_not_held_against_a_call():
    code = """
worker.call(abs, 0)
print(flush=True)
print(worker.call(time.sleep, 3, timeout=2))
"""
    with start_parent(code) as parent:
        parent.stdout.readline()
        time.sleep(0.2)
        parent.suspend()
        time.sleep(3)
        parent.resume()
        assert parent.stdout.read().strip() == b"None"
