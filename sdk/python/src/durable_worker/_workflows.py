"""An interpreter of workflows. It holds copies of them, and answers each of the engine's frames in turn."""

import json
import sys
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from . import _ambient, _guard, _output, _unawaited
from ._arguments import ParametersChanged
from ._channel import Channel, Frame
from ._context import Context
from ._contracts import Activity, Workflow
from ._failure import Failure, dump, pack
from ._loop import order_as_completed, watch_gather
from ._run import Copy

# An interpreter exits, to be replaced, once it holds this many copies that ignored cancellation.
_MOST_STUBBORN = 1000
_IDLE: Frame = {"type": "idle"}


class Workflows:
    def __init__(
        self,
        channel: Channel,
        workflows: Mapping[str, Workflow[Any, Any]],
        activities: Mapping[str, Activity[Any, Any]],
    ) -> None:
        self._channel, self._workflows, self._activities = channel, workflows, activities
        self._copies: dict[int, Copy] = {}
        self._stubborn: list[Copy] = []
        self._lines = _output.Lines(lambda text: channel.put({"type": "log", "text": text}))
        _guard.install()
        _ambient.install()
        _unawaited.install()
        order_as_completed()
        watch_gather()

    def serve(self, before_exchange: Callable[[], None] = lambda: None) -> NoReturn:
        _output.current.set(self._lines)
        while len(self._stubborn) < _MOST_STUBBORN:
            frame = self._channel.receive()
            before_exchange()
            self.handle(frame)
        _output.current.set(None)
        raise SystemExit("many workflows go on however often they are cancelled: let CancelledError end their loops")

    def handle(self, frame: Frame) -> None:
        """Handles one frame from the engine. Call it within `_ambient.wall_clock`."""
        if frame["type"] == "check":
            self._channel.put(self._check(frame))
            self._lines.flush()
            return self._channel.send({"type": "idle"})
        number, idle = frame["copy"], _IDLE
        if frame["type"] == "start":
            self._copies[number] = Copy(self._channel, frame["run_id"], frame.get("format", 1))
        copy = self._copies[number]
        if frame["type"] == "query":
            self._channel.put(copy.variables.copy().run(copy.query, frame))
        elif frame["type"] != "forget":
            copy.variables.run(self._advance, copy, frame)
            if copy.moment and copy.moment.has_read_clock:
                idle = _IDLE | {"read_clock": True}
        self._lines.flush()
        if frame["type"] == "forget" or (copy.is_over and not copy.queries):
            self._discard(self._copies.pop(number))
        self._channel.send(idle)

    def _advance(self, copy: Copy, frame: Frame) -> None:
        watch, depth = _guard.watch, sys.get_coroutine_origin_tracking_depth()
        watch.entry = Workflows._advance.__code__
        if "seed" in frame:
            copy.moment = _ambient.Moment(frame["now"], frame["seed"], copy.moment.seeded if copy.moment else None)
            _ambient.begin(copy.moment)
        if copy.format >= 3:
            watch.copy = copy
            sys.set_coroutine_origin_tracking_depth(1)
        try:
            match frame["type"]:
                case "start":
                    copy.start(lambda: self._run(copy, self._workflows[frame["workflow"]], frame["input"]))
                case "resolve":
                    copy.resolve(frame)
                case "cancel":
                    copy.cancel(frame)
        finally:
            watch.copy = None
            _ambient.begin(None)
            sys.set_coroutine_origin_tracking_depth(depth)

    async def _run(self, copy: Copy, workflow: Workflow[Any, Any], text: str) -> str:
        cx = Context(copy, workflow)
        try:
            result = await workflow._invoke(cx, self._read_input(copy, workflow, text))
        except BaseException as error:
            if copy.format >= 3 and copy.failure_of(error) and not copy.is_over:
                await copy.loop.close_generators()
            raise
        if copy.format >= 3:
            await cx._handlers.finish()
            await copy.loop.close_generators()
        await copy.check_awaited()
        try:
            return pack(workflow._result, result, "workflow's result", copy.format)
        except Failure as too_large:
            # The work is done, so the run stalls until the code is mended.
            copy.end({"type": "not_durable", "message": str(too_large)})
            raise

    def _read_input(self, copy: Copy, workflow: Workflow[Any, Any], text: str) -> Any:
        try:
            return workflow._input.decode(text, "workflow's input", copy.format)
        except ValueError as error:
            if isinstance(error, ParametersChanged):
                # The input was right when it was sent, so the run stalls until the code is mended.
                copy.end({"type": "not_durable", "message": str(error)})
            raise Failure(str(error), kind="payload") from None

    def _check(self, frame: Frame) -> Frame:
        """Answers whether an attempt of this activity could read this input, and with the limit's key for it."""
        key = None
        try:
            if activity := self._activities.get(frame["activity"]):
                input = activity._input.decode(frame["input"], f"input of {activity.name!r}", frame["format"])
                try:
                    key = activity._key(input)
                except Exception as error:
                    raise ValueError(f"the limit_key of {activity!r} raised {error!r}") from None
        except Exception as error:
            return {"type": "return", "failure": dump(Failure(str(error), kind="payload"))}
        return {"type": "return"} if key is None else {"type": "return", "value": json.dumps(key)}

    def discard_all(self) -> None:
        while self._copies:
            self._discard(self._copies.popitem()[1])

    def _discard(self, copy: Copy) -> None:
        """Discards a copy. Its `finally` blocks run now, and their steps and output are ignored."""
        copy.is_over = True
        with self._lines.muted():
            if copy.loop.unwind():
                # With no cycle left, the copy is freed at once.
                del copy.loop.owner
            else:
                self._stubborn.append(copy)
