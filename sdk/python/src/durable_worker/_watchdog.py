"""Answers the engine's pings through the event loop, and says where the loop is stuck if it does not answer."""

import asyncio
import sys
import threading
import traceback
from collections.abc import Callable
from contextvars import Context
from queue import SimpleQueue

from . import _output
from ._debugging import Debugging

_TIMEOUT_SECONDS = 2
# The wait is made in parts, so that a process that was frozen does not blame its loop as it wakes.
_PARTS = 4
_DEEPEST = 20


class Watchdog:
    """Watches an event loop. It must be made on the loop's thread."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        pong: Callable[[], object],
        blocked: Callable[[Context], object],
        debugging: Debugging,
    ) -> None:
        """While the loop is blocked, `blocked` is called from time to time, with the context of what blocks it."""
        self._loop, self._pong, self._blocked, self._thread = loop, pong, blocked, threading.get_ident()
        self._debugging = debugging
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
            parts = 0
            while not answered.wait(_TIMEOUT_SECONDS / _PARTS) and not self._debugging.has_begun:
                context, stack = self._look()
                self._blocked(context)
                if (parts := parts + 1) == _PARTS:
                    remedy = "Make the activity a plain def, or give the call to asyncio.to_thread"
                    text = f"the event loop has been blocked for {_TIMEOUT_SECONDS} s. {remedy}. It is at:\n{stack}"
                    print(text, end="", file=context.get(_output.current) or sys.stderr)

    def _look(self) -> tuple[Context, str]:
        """Returns the context that the loop is running, and the loop's stack."""
        frames, context = [], Context()
        for frame, line in traceback.walk_stack(sys._current_frames()[self._thread]):
            if frame.f_code is asyncio.Handle._run.__code__:
                # Every task and callback of an attempt runs in a copy of its context.
                context = frame.f_locals["self"]._context
                break
            frames.append((frame, line))
        return context, "".join(reversed(traceback.StackSummary.extract(iter(frames), limit=_DEEPEST).format()))
