"""Sends what a run prints to the engine, which logs it with the run's id."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_PIECE = 8 * 1024


class Lines:
    """Gathers pieces into whole lines."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send, self._rest, self._is_muted = send, "", False

    @contextmanager
    def muted(self) -> Iterator[None]:
        self._is_muted = True
        try:
            yield
        finally:
            self._is_muted = False

    def write(self, text: str) -> None:
        if self._is_muted:
            return
        whole, _, self._rest = (self._rest + text).rpartition("\n")
        for start in range(0, len(whole), _PIECE):
            self._send(whole[start : start + _PIECE])
        if len(self._rest) > _PIECE:
            self.flush()

    def flush(self) -> None:
        if self._rest:
            self.write("\n")


current: ContextVar[Lines | None] = ContextVar("durable_output", default=None)


def capture() -> None:
    """Captures stdout and stderr. They stay the same objects, since logging handlers may hold them already."""
    _divert(sys.stdout)
    _divert(sys.stderr)
    # A fork sends no frames. The worker logs what it writes to the streams themselves.
    os.register_at_fork(after_in_child=lambda: current.set(None))


def _divert(stream: Any) -> None:
    original = stream.write

    def write(text: str) -> int:
        if (lines := current.get()) is None:
            original(text)
            stream.flush()
        else:
            lines.write(text)
        return len(text)

    stream.flush()
    stream.write = write
