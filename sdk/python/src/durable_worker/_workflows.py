"""An interpreter of workflows. It holds copies of them, and answers each of the engine's frames in turn."""

from collections.abc import Mapping
from typing import Any, NoReturn

from . import _guard, _output
from ._channel import Channel, Frame
from ._context import Context
from ._contracts import Workflow
from ._failure import pack, unpack
from ._loop import order_as_completed
from ._run import Copy

# An interpreter makes way for a fresh one once it holds this many copies that would not end.
_MOST_STUBBORN = 1000


class Workflows:
    def __init__(self, channel: Channel, workflows: Mapping[str, Workflow[Any, Any]]) -> None:
        self._channel, self._workflows = channel, workflows
        self._copies: dict[int, Copy] = {}
        self._stubborn: list[Copy] = []
        self._lines = _output.Lines(lambda text: channel.put({"type": "log", "text": text}))
        _guard.install()
        order_as_completed()

    def serve(self) -> NoReturn:
        _output.current.set(self._lines)
        while len(self._stubborn) < _MOST_STUBBORN:
            self.handle(self._channel.receive())
        _output.current.set(None)
        raise SystemExit("many workflows go on however often they are cancelled: let CancelledError end their loops")

    def handle(self, frame: Frame) -> None:
        number = frame["copy"]
        if frame["type"] == "start":
            self._copies[number] = Copy(self._channel, frame["run_id"])
        copy = self._copies[number]
        match frame["type"]:
            case "start":
                copy.start(lambda: self._run(copy, self._workflows[frame["workflow"]], frame["input"]))
            case "resolve":
                copy.resolve(frame)
            case "cancel":
                copy.cancel(frame)
            case "query":
                self._channel.put(copy.query(frame))
        self._lines.flush()
        if frame["type"] == "forget" or (copy.is_over and not copy.queries):
            self._discard(self._copies.pop(number))
        self._channel.send({"type": "idle"})

    async def _run(self, copy: Copy, workflow: Workflow[Any, Any], text: str) -> str:
        result = await workflow._invoke(Context(copy, workflow), unpack(workflow._input, text, "workflow's input"))
        return pack(workflow._result, result, "workflow's result")

    def discard_all(self) -> None:
        while self._copies:
            self._discard(self._copies.popitem()[1])

    def _discard(self, copy: Copy) -> None:
        """Its `finally` blocks run now, and neither their steps nor their output count."""
        copy.is_over = True
        with self._lines.muted():
            if not copy.loop.unwind():
                self._stubborn.append(copy)
