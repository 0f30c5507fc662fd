"""Run functions in a child process that can be killed and that never outlives its parent.

This is not multiprocessing, whose children import the caller's main script again (so every script
that uses the API would need a guard), survive a killed parent, and cannot be timed out singly.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any, Self, TypeVar, cast

from desktop_cir.errors import CirError
from desktop_cir.progress import Listener, Progress

T = TypeVar("T")


class WorkerDiedError(CirError):
    """The child crashed or was killed during a call."""


class WorkerTimeoutError(WorkerDiedError):
    """The child was killed for taking too long."""


class Worker:
    """One child process, started by the first call and again after it dies.

    Calls come from one thread at a time; `close` may come from any, and is final.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._starting = threading.Lock()

    def call(
        self,
        function: Callable[..., T],
        *args: object,
        timeout: float | None = None,
        listener: Listener | None = None,
    ) -> T:
        """Return `function(*args)`, or raise what it raised.

        With a listener, the function also gets `listener=`, which calls ours and waits for it.
        """
        process = self._running()
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            process.kill()

        timer = threading.Timer(timeout, expire) if timeout else None
        if timer:
            timer.start()
        try:
            succeeded, value = _converse(process, (function, args, listener is not None), listener)
        except BaseException as error:
            _reap(process)
            if isinstance(error, WorkerDiedError) and expired.is_set():
                raise WorkerTimeoutError(f"It took more than {timeout:g} seconds.") from None
            raise
        finally:
            if timer:
                timer.cancel()
        if not succeeded:
            raise value
        return cast(T, value)

    def close(self) -> None:
        with self._starting:
            self._closed = True
        if self._process:
            _reap(self._process)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _running(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise WorkerDiedError("The work was stopped.")
            if self._process and self._process.poll() is None:
                return self._process
            if self._process:
                _reap(self._process)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # Errors travel as exceptions; the rest is chatter.
                process_group=0,  # Ctrl+C is the parent's to handle.
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            return self._process


def _converse(
    process: subprocess.Popen[bytes], request: object, listener: Listener | None
) -> tuple[bool, Any]:
    assert process.stdin
    assert process.stdout
    while True:
        try:
            _send(process.stdin, request)
            reply = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise WorkerDiedError(
                "A background process stopped unexpectedly, perhaps for lack of memory. Try again."
            ) from None
        if not isinstance(reply, Progress):
            return cast(tuple[bool, Any], reply)
        assert listener
        listener(reply)
        request = None  # "Go on."


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _reap(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for pipe in (process.stdin, process.stdout):
        assert pipe
        with contextlib.suppress(OSError):
            pipe.close()


def serve() -> None:
    """The child's main function."""
    # Private copies of the pipes, so that nothing a library prints can corrupt a message.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    reporting = threading.Lock()

    def receive_until_parent_ends() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)

    def report(progress: Progress) -> None:
        with reporting:
            _send(replies, progress)
            inbox.get()

    threading.Thread(target=receive_until_parent_ends, daemon=True).start()
    while True:
        function, args, listens = inbox.get()
        try:
            _send(replies, (True, function(*args, **({"listener": report} if listens else {}))))
        except CirError as error:
            _send(replies, (False, error))
        except Exception as error:
            # Other exceptions may not survive pickling, and their traceback never does.
            failure = RuntimeError(f"{type(error).__name__}: {error}")
            failure.add_note(traceback.format_exc())
            _send(replies, (False, failure))
