"""Tracks whether an attempt still holds its claim, according to both the engine and the clock."""

import importlib
import threading
import time
from collections.abc import Callable
from functools import partial

from . import _forks

# How long to wait for a renewal, once the clock has passed the end of the lease.
_CATCH_UP_SECONDS = 0.25
# An app may fake the clock. freezegun looks through every module for the function, and time-machine alters it in place.
_time_ns = partial(time.time_ns)
_time_ns_while_travelling = importlib.import_module("_time_machine").original_time_ns
_lock = threading.RLock()


def now() -> int:
    """The real time, in milliseconds since 1970."""
    try:
        return int(_time_ns_while_travelling()) // 1_000_000
    except ValueError:
        return _time_ns() // 1_000_000


class Claim:
    """An attempt's claim. Once it has ended, it never holds again."""

    has_ended = False
    has_lapsed = False
    """Whether the claim ended because its lease ran out."""
    _changed: threading.Condition | None = None

    def __init__(self, until: int | None) -> None:
        self._until = until

    def holds(self) -> bool:
        if _forks.is_fork():
            raise RuntimeError("an attempt cannot be used in a forked process: call its methods in the parent")
        if not self._is_known():
            with _lock:
                # Frames may be unread, if this process stood still or another thread kept the GIL.
                if not self._wait(self._is_known, _CATCH_UP_SECONDS):
                    self.has_lapsed = True
                    self.end()
        return not self.has_ended

    def sleep(self, seconds: float) -> None:
        """Sleeps, and returns early if the claim ends."""
        with _lock:
            self._wait(lambda: self.has_ended, min(seconds, threading.TIMEOUT_MAX))

    def renew(self, until: int | None) -> None:
        self._until = until
        self._notify()

    def end(self) -> None:
        self.has_ended = True
        self._notify()

    def _is_known(self) -> bool:
        until = self._until
        return self.has_ended or until is None or now() <= until

    def _wait(self, condition: Callable[[], bool], seconds: float) -> bool:
        # Most attempts never wait, and a Condition is slow to make.
        self._changed = self._changed or threading.Condition(_lock)
        return self._changed.wait_for(condition, seconds)

    def _notify(self) -> None:
        if self._changed:
            with _lock:
                self._changed.notify_all()
