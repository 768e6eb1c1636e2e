"""Lets a debugger stop a workflow or an activity under `durable dev`, whose worker then applies no time limits."""

import os
import sys
from collections.abc import Callable

from . import _debugpy, _guard, _output
from ._channel import Frame


class Debugging:
    """An interpreter's part in debugging. It tells the engine once, before anything can stop the interpreter."""

    is_allowed = False
    has_begun = False
    _terminal: str | None = None

    def __init__(self, send: Callable[[Frame], object]) -> None:
        self._send, self._editor = send, _debugpy.take_editor()
        self._hook, self._chosen = sys.breakpointhook, os.environ.get("PYTHONBREAKPOINT")
        if self._chosen != "0":
            sys.breakpointhook = self._break

    def welcome(self, frame: Frame) -> None:
        self.is_allowed, self._terminal = frame.get("debuggers", False), frame.get("terminal")
        if self.is_allowed and (self._chosen or "pydevd" in sys.modules):
            sys.breakpointhook = self._hook

    def prepare(self) -> None:
        """Begins if a debugger is there, or could attach. Call it before the app's code runs."""
        if not self.is_allowed or self.has_begun:
            return
        if self._editor or self._chosen not in (None, "", "0") or "debugpy" in sys.modules or "pydevd" in sys.modules:
            self._begin()
        if self._editor:
            _debugpy.join(self._editor)

    def _begin(self) -> None:
        if not self.has_begun:
            self._send({"type": "debugging"})
            self.has_begun = True

    def _break(self, *_: object, **__: object) -> None:
        caller = sys._getframe(1)
        with _guard.unwatched():
            if not self.is_allowed or not self._terminal or _output.of_run() is None:
                why = "it stops only in a run under durable dev, in the foreground of a terminal"
                print(f"breakpoint() at {caller.f_code.co_filename}:{caller.f_lineno} is skipped: {why}")
                return
            self._begin()
            from ._pdb import TerminalPdb

            debugger = TerminalPdb(self._terminal)
        debugger.set_trace(caller)
