"""A copy is one run's workflow in memory.

It goes as far as it can after each frame, and tells the engine what it waits for.
"""

import asyncio
import contextvars
import json
import sys
import traceback
from collections.abc import Awaitable, Callable
from types import FrameType
from typing import Any, NoReturn

from . import _guard
from ._ambient import Moment
from ._channel import Channel, Frame
from ._codec import FORMAT
from ._failure import Failure, as_failure, dump, load
from ._loop import Loop, runs_jobs_inline
from ._tasks import Call
from ._values import milliseconds
from ._variables import isolated

_REMEDY = "do that in an activity, and wait only with the context, asyncio.sleep and the workflow's own tasks"


class NotDurable(BaseException):
    """Raised when a workflow does what cannot be replayed. It is a BaseException, so `except Exception` misses it."""


class Copy:
    def __init__(self, channel: Channel, run_id: str, format: int = FORMAT) -> None:
        self.run_id, self.format, self._channel = run_id, format, channel
        self.moment: Moment | None = None
        self.variables = isolated(contextvars.copy_context())
        self.loop = Loop(self)  # type: ignore[abstract]
        self.is_over = False
        # The reference is weak, since a cycle would keep a discarded copy in memory.
        self.context: Callable[[], Any] = lambda: None
        self.queries: dict[str, Callable[[str], str]] = {}
        self.cancelled: Failure | None = None
        # These are the calls that the workflow may yet await, and the coroutines that it has dropped.
        self.unawaited: dict[object, Call] = {}
        self.forgotten: list[Call] = []
        self._is_answering = False
        self._waits: dict[int, Callable[[Frame], None]] = {}
        self._conditions: dict[asyncio.Future[None], Callable[[], object]] = {}

    def start(self, workflow: Callable[[], Awaitable[str]]) -> None:
        self._root = self.loop.create_task(self._run(workflow))
        self._run_until_idle()

    async def _run(self, workflow: Callable[[], Awaitable[str]]) -> None:
        try:
            result = await workflow()
        except BaseException as error:
            if failure := self.failure_of(error):
                self.end({"type": "return", "failure": dump(failure)})
            else:
                self.crash(error)
        else:
            self.end({"type": "return", "value": result})

    def expect(self, wait: object, what: str) -> Call:
        """Records a call that the workflow has to await. Its file and line are those of the caller's caller."""
        frame = sys._getframe(2)
        call = self.unawaited[wait] = what, frame.f_code.co_filename, frame.f_lineno
        return call

    async def check_awaited(self) -> None:
        """Checks, before the run succeeds, that the workflow has awaited all the work that it began."""
        if self.format < 3:
            for what, *_ in self.unawaited.values():
                self.send({"type": "log", "text": f"{what} was never awaited, and ends with the run"})
            return
        foreground = self._root, asyncio.current_task()
        dropped: list[Call] = []
        if self.loop.background_tasks(*foreground):
            # A task that is ready to go on may be about to make a call.
            await self.until(lambda: True)
            dropped = [task.effect for task in self.loop.background_tasks(*foreground) if task.effect]
        for what, file, line in [*self.forgotten, *self.unawaited.values()]:
            remedy = "put await before it, or cancel it if its outcome does not matter"
            self._raise_bug(f"{what} at {file}:{line} was never awaited: {remedy}")
        for what, file, line in dropped:
            remedy = "await the task that makes it, or cancel that task if its outcome does not matter"
            self._raise_bug(f"{what} at {file}:{line} was never awaited, and would end with the run: {remedy}")
        if error := self.loop.unseen_failure():
            remedy = "await the task, or read its result or exception"
            self._raise_bug(f"a task failed with {error!r}, and nothing retrieved that: {remedy}", error)

    def _raise_bug(self, message: str, cause: BaseException | None = None) -> NoReturn:
        bug = RuntimeError(message)
        bug.__cause__ = cause
        self.crash(bug)
        raise bug

    def failure_of(self, error: BaseException) -> Failure | None:
        return self.cancelled if isinstance(error, asyncio.CancelledError) else as_failure(error)

    def resolve(self, frame: Frame) -> None:
        self._waits.pop(frame["wait"])(frame)
        self._run_until_idle()

    def cancel(self, frame: Frame) -> None:
        self.cancelled = load(json.loads(frame["failure"]))
        self.unawaited.clear()
        self._root.cancel()
        for waiting in self._conditions:
            waiting.cancel()
        self._run_until_idle()

    def query(self, frame: Frame) -> Frame:
        self._is_answering = True
        try:
            return {"type": "return", "value": self.queries[frame["name"]](frame["argument"])}
        except Exception as error:
            failure = as_failure(error) or Failure(f"{type(error).__name__}: {error}", kind="panic")
            return {"type": "return", "failure": dump(failure)}
        finally:
            self._is_answering = False

    def _run_until_idle(self) -> None:
        self.loop.run(self._check_conditions)
        if not self.is_over and not self._waits and not self._conditions:
            self._stall("waits for something that nothing in it can end", _suspended(self._root.get_coro()))

    def _check_conditions(self) -> None:
        """Ends one wait at a time, since what follows it may make another's condition false again."""
        for waiting, condition in list(self._conditions.items()):
            try:
                if not self.is_over and not waiting.done() and condition():
                    return waiting.set_result(None)
            except BaseException as error:
                return self.crash(error)

    async def until(self, condition: Callable[[], object]) -> None:
        waiting = self.loop.create_future()
        self._conditions[waiting] = condition
        try:
            await waiting
        finally:
            del self._conditions[waiting]

    def send(self, frame: Frame) -> None:
        """Buffers a frame for the engine. The frame is dropped if this copy is over."""
        if self._is_answering:
            raise RuntimeError("a query's handler only reads: change the run with an update")
        if not self.is_over:
            self._channel.put(frame)

    def ask(self, **about: Any) -> str:
        return str(self.reply_to(about))

    def reply_to(self, about: Frame) -> str | None:
        self.send({"type": "ask", "about": about})
        if self.is_over:
            raise asyncio.CancelledError
        self._channel.flush()
        reply = self._channel.receive()
        if "failure" in reply:
            raise load(json.loads(reply["failure"]))
        return reply.get("value")

    def open(self, on: Frame, ended: Callable[[Frame], None]) -> int:
        wait = next(self.loop.numbers)
        self.send({"type": "wait", "wait": wait, "on": on})
        self._waits[wait] = ended
        return wait

    def drop(self, wait: int) -> None:
        if self._waits.pop(wait, None):
            self.send({"type": "drop", "wait": wait})

    def start_timer(self, seconds: float, ended: Callable[[bool], None]) -> int:
        return self.open({"type": "sleep", "ms": milliseconds(seconds)}, lambda frame: ended("failure" not in frame))

    def end(self, frame: Frame) -> None:
        self.send(frame)
        self.is_over = True

    def crash(self, bug: BaseException) -> None:
        if type(bug).__name__ == "SynchronousOnlyOperation":
            self._stall("uses Django's ORM", [frame for frame, _ in traceback.walk_tb(bug.__traceback__)][::-1])
        if not self.is_over:
            self.end({"type": "bug", "failure": dump(bug)})

    def refuse(self, what: str) -> BaseException:
        return self._stall(what, _guard.stack())

    def _stall(self, what: str, frames: list[FrameType]) -> BaseException:
        remedy = _REMEDY
        if not runs_jobs_inline.get() and any(_guard.package(it) == "pydantic_ai" for it in frames):
            remedy = f"an Agent needs a name and capabilities=[Durability(app)]. If it has those, {remedy}"
        return self.halt(f"the workflow {what}{_guard.place(frames)}: {remedy}")

    def halt(self, message: str) -> BaseException:
        """Stalls the run, and returns the exception that unwinds the workflow."""
        self.end({"type": "not_durable", "message": message})
        return NotDurable(message)


def _suspended(coroutine: Any) -> list[FrameType]:
    """Returns the stack frames of a suspended coroutine, innermost first."""
    frame = getattr(coroutine, "cr_frame", None)
    return [*_suspended(coroutine.cr_await), frame] if frame else []
