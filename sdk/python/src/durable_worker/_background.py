"""The work that an attempt has started in the background.

After a failure or a stop, the attempt is over only when all of that work has ended.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

IsRunning = Callable[[], bool]

_FIRST_LOOK_SECONDS, _LONGEST_LOOK_SECONDS = 0.001, 0.02
_OWNER = "_durable_background"
_lock = threading.RLock()


class Background:
    executor: ThreadPoolExecutor | None = None
    """The attempt's own default executor. Its threads end once this is dropped and they have no more jobs."""
    _prune_at = 64

    def __init__(self) -> None:
        self._parts: list[IsRunning] = []

    def add(self, is_running: IsRunning) -> None:
        with _lock:
            self._parts.append(is_running)
            if len(self._parts) > self._prune_at:
                self._prune()

    def adopt(self, part: threading.Thread | Future[Any]) -> None:
        """Marks a thread or a job as this attempt's, since threads and job callbacks inherit no context variables."""
        vars(part)[_OWNER] = self

    def has_adopted(self, part: Future[Any]) -> bool:
        return vars(part).get(_OWNER) is self

    def run(self, function: Callable[P, T], /, *arguments: P.args, **named: P.kwargs) -> T:
        with owned_by(self):
            return function(*arguments, **named)

    def is_running(self) -> bool:
        # A part adds what it starts before it ends itself, so under the lock no work can slip between the two.
        with _lock:
            self._prune()
            return bool(self._parts)

    def wait(self) -> None:
        """Waits for all the work to end. It polls, since waiting on a process would take its status from the app."""
        pause = _FIRST_LOOK_SECONDS
        while self.is_running():
            time.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_LOOK_SECONDS)

    def _prune(self) -> None:
        # If no file descriptor is left to check a process with, the process has to count as running.
        with suppress(OSError):
            self._parts = [is_running for is_running in self._parts if is_running()]
        self._prune_at = Background._prune_at + 2 * len(self._parts)


owner: ContextVar[Background | None] = ContextVar("durable_background")
# Another thread may have held the lock at the fork. The engine waits for a fork's own children.
os.register_at_fork(after_in_child=lambda: owner.set(None))


def current() -> Background | None:
    """Returns the background work of the attempt for which this code runs."""
    return owner.get(vars(threading.current_thread()).get(_OWNER))


@contextmanager
def owned_by(background: Background | None) -> Iterator[None]:
    token = owner.set(background)
    try:
        yield
    finally:
        owner.reset(token)


class DefaultExecutor(ThreadPoolExecutor):
    """Gives each attempt a pool of the usual size, so that the blocked jobs of one keep no other waiting."""

    def submit(self, function: Callable[P, T], /, *arguments: P.args, **named: P.kwargs) -> Future[T]:
        if not (background := current()):
            return super().submit(function, *arguments, **named)
        executor = background.executor = background.executor or ThreadPoolExecutor(thread_name_prefix="asyncio")
        return executor.submit(function, *arguments, **named)
