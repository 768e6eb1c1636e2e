"""Answers the engine's pings through the event loop, and says where that is stuck if it does not answer."""

import asyncio
import sys
import threading
import traceback
from collections.abc import Callable
from queue import SimpleQueue

from . import _output

_PATIENCE_SECONDS = 2
# The wait is made in parts, so that a process that was frozen does not blame its loop as it wakes.
_PARTS = 4
_DEEPEST = 20


class Watchdog:
    """Make it on the loop's thread."""

    def __init__(self, loop: asyncio.AbstractEventLoop, pong: Callable[[], object]) -> None:
        self._loop, self._pong, self._thread = loop, pong, threading.get_ident()
        self._pings: SimpleQueue[threading.Event] = SimpleQueue()
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def ping(self) -> None:
        answered = threading.Event()
        self._loop.call_soon_threadsafe(self._answer, answered)
        self._pings.put(answered)

    def _answer(self, answered: threading.Event) -> None:
        self._pong()
        answered.set()

    def _watch(self) -> None:
        while True:
            answered = self._pings.get()
            if not any(answered.wait(_PATIENCE_SECONDS / _PARTS) for _ in range(_PARTS)):
                self._report()
                answered.wait()

    def _report(self) -> None:
        frames, lines = [], None
        for frame, line in traceback.walk_stack(sys._current_frames()[self._thread]):
            if frame.f_code is asyncio.Handle._run.__code__:
                # Every task and callback of an attempt runs in a copy of its context.
                lines = frame.f_locals["self"]._context.get(_output.current)
                break
            frames.append((frame, line))
        stack = "".join(reversed(traceback.StackSummary.extract(iter(frames), limit=_DEEPEST).format()))
        remedy = "Make the activity a plain def, or give the call to asyncio.to_thread"
        text = f"the event loop has been blocked for {_PATIENCE_SECONDS} s. {remedy}. It is at:\n{stack}"
        print(text, end="", file=lines or sys.stderr)
