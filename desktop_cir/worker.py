"""Run functions in a child process that can be killed and that never outlives its parent.

This is not multiprocessing, whose children import the caller's main script again (so every script
that uses the API would need a guard), survive a killed parent, and cannot be timed out singly.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any, Self, cast

from desktop_cir.errors import CirError
from desktop_cir.progress import Listener, Progress

DIED = "A background process stopped unexpectedly, perhaps for lack of memory. Try again."
KILL_SIGNAL = 9  # Windows has no signal.SIGKILL, but os.kill ends a process there too.
TIMER_STEPS = 60


class WorkerDiedError(CirError):
    """The child crashed or was killed during a call."""


class WorkerKilledError(WorkerDiedError):
    """The child was killed from outside, which is what a system that is out of memory does."""


class WorkerTimeoutError(WorkerDiedError):
    """The child was killed for taking too long."""


class Worker:
    """One child process, started by the first call and again after it dies.

    Calls come from one thread at a time; `close` may come from any, and is final.
    """

    def __init__(self) -> None:
        self._child: _Child | None = None
        self._closed = False
        self._starting = threading.Lock()

    def call[T](
        self,
        function: Callable[..., T],
        *args: object,
        timeout: float | None = None,
        listener: Listener | None = None,
    ) -> T:
        """Return `function(*args)`, or raise what it raised.

        With a listener, the function also gets `listener=`, which calls ours and waits for it.
        """
        child = self._running()
        finished, expired = threading.Event(), threading.Event()

        def kill_after(seconds: float) -> None:
            # In steps, so that time spent suspended or asleep counts as one step at most.
            if not any(finished.wait(seconds / TIMER_STEPS) for _ in range(TIMER_STEPS)):
                expired.set()
                child.process.kill()

        if timeout:
            threading.Thread(target=kill_after, args=[timeout], daemon=True).start()
        try:
            succeeded, value = child.converse((function, args, listener is not None), listener)
        except BaseException as error:
            child.end()
            if isinstance(error, WorkerDiedError) and expired.is_set():
                raise WorkerTimeoutError(f"It took more than {timeout:g} seconds.") from None
            raise
        finally:
            finished.set()
        if not succeeded:
            raise value
        return cast(T, value)

    def close(self) -> None:
        with self._starting:
            self._closed = True
        if self._child:
            self._child.end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _running(self) -> "_Child":
        with self._starting:
            if self._closed:
                raise WorkerDiedError("The work was stopped.")
            if self._child and self._child.process.poll() is None:
                return self._child
            if self._child:
                self._child.end()
            self._child = _Child()
            return self._child


class _Child:
    def __init__(self) -> None:
        self.process = _start_python("-P", "-c", f"from {__name__} import serve; serve()")
        # A child that is stuck in C code cannot notice that its parent has gone, not even on a
        # second thread. So a small process waits for our end of a pipe to close, and kills it.
        guard = f"import os; os.read(0, 1); os.kill({self.process.pid}, {KILL_SIGNAL})"
        self._guard = _start_python("-I", "-S", "-c", guard)

    def converse(self, request: object, listener: Listener | None) -> tuple[bool, Any]:
        assert self.process.stdin
        assert self.process.stdout
        while True:
            try:
                _send(self.process.stdin, request)
                reply = pickle.load(self.process.stdout)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    if self.process.wait(1) == -KILL_SIGNAL:
                        raise WorkerKilledError(DIED) from None
                raise WorkerDiedError(DIED) from None
            if not isinstance(reply, Progress):
                return cast(tuple[bool, Any], reply)
            assert listener
            listener(reply)
            request = None  # "Go on."

    def end(self) -> None:
        # The guard goes before the child's id is released, which another process may then get.
        self.process.kill()
        self._guard.kill()
        for process in (self._guard, self.process):
            process.wait()
            for pipe in (process.stdin, process.stdout):
                assert pipe
                with contextlib.suppress(OSError):
                    pipe.close()


def _start_python(*arguments: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, *arguments],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # Errors travel as exceptions; the rest is chatter.
        process_group=0,  # Ctrl+C is the parent's to handle.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    """The child's main function."""
    # Private copies of the pipes, so that nothing a library prints can corrupt a message.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    reporting = threading.Lock()

    def report(progress: Progress) -> None:
        with reporting:
            _send(replies, progress)
            pickle.load(requests)

    while True:
        function, args, listens = pickle.load(requests)
        try:
            _send(replies, (True, function(*args, **({"listener": report} if listens else {}))))
        except CirError as error:
            _send(replies, (False, error))
        except Exception as error:
            # Other exceptions may not survive pickling, and their traceback never does.
            failure = RuntimeError(f"{type(error).__name__}: {error}")
            failure.add_note(traceback.format_exc())
            _send(replies, (False, failure))
