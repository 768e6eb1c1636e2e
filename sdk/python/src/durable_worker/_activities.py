"""An interpreter of activities. One thread reads frames, so an attempt that blocks holds up no other kind of work."""

import asyncio
import contextvars
import inspect
import itertools
import json
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Any

from . import _output
from ._attempt import Attempt
from ._channel import Channel, Frame
from ._contracts import Activity
from ._failure import Mismatch, RetryAfter, Stall, as_failure, dump, load, pack
from ._threads import Threads
from ._values import milliseconds
from ._variables import isolated

Hook = Callable[..., Any]

_SWALLOWED: Frame = {"failure": dump(RuntimeError("a hook swallowed the error: raise it again"), retryable=True)}


class Activities:
    def __init__(self, channel: Channel, activities: Mapping[str, Activity[Any, Any]], hooks: Sequence[Hook]) -> None:
        self._channel, self._activities, self._hooks = channel, activities, hooks
        self._variables = contextvars.copy_context()
        self._sending = threading.RLock()
        self._attempts: dict[int, Attempt] = {}
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._asked: dict[int, Future[str]] = {}
        self._asks = itertools.count()

    async def serve(self, lifespans: Sequence[Hook], hello: Frame) -> None:
        async with AsyncExitStack() as stack:
            await _enter(stack, lifespans)
            threads = Threads()
            self._channel.greet(hello)
            with ThreadPoolExecutor(1, thread_name_prefix="frames") as reader, suppress(EOFError, ConnectionError):
                loop = asyncio.get_running_loop()
                await loop.run_in_executor(reader, self._read, loop, threads)

    def _read(self, loop: asyncio.AbstractEventLoop, threads: Threads) -> None:
        while True:
            frame = self._channel.receive()
            match frame["type"]:
                case "attempt":
                    self._attempts[frame["attempt"]] = attempt = Attempt(self, frame)
                    activity, variables = self._activities[attempt.activity], isolated(self._variables)
                    if inspect.iscoroutinefunction(activity.function):
                        loop.call_soon_threadsafe(
                            self._start_task, activity, attempt, frame["input"], context=variables
                        )
                    else:
                        threads.start(partial(variables.run, self._run, activity, attempt, frame["input"]))
                case "stop" if stopped := self._attempts.get(frame["attempt"]):
                    stopped._stopped.set()
                    loop.call_soon_threadsafe(self._cancel_task, frame["attempt"])
                case "reply" if (reply := self._asked.pop(frame["ask"])).set_running_or_notify_cancel():
                    if "failure" in frame:
                        reply.set_exception(load(json.loads(frame["failure"])))
                    else:
                        reply.set_result(frame["value"])

    def send(self, frame: Frame) -> None:
        with self._sending, suppress(ConnectionError):
            self._channel.send(frame)

    def ask(self, attempt: int, about: Frame) -> Future[str]:
        ask = next(self._asks)
        reply = self._asked[ask] = Future[str]()
        self.send({"type": "ask", "attempt": attempt, "ask": ask, "about": about})
        return reply

    def _run(self, activity: Activity[Any, Any], attempt: Attempt, text: str) -> None:
        lines, outcome = self._capture(attempt), _SWALLOWED
        try:
            with ExitStack() as stack:
                for hook in filter(inspect.isgeneratorfunction, self._hooks):
                    stack.enter_context(contextmanager(hook)(attempt))
                result = activity._invoke(attempt, _input(activity, text, attempt._format))
                outcome = succeeded(activity, result, attempt._format)
            attempt._check_commits()
        except BaseException as error:
            outcome = failed(activity, error)
        self._finish(attempt, lines, outcome)

    async def _run_async(self, activity: Activity[Any, Any], attempt: Attempt, text: str) -> None:
        lines, outcome = self._capture(attempt), _SWALLOWED
        try:
            async with AsyncExitStack() as stack:
                await _enter(stack, self._hooks, attempt)
                result = await activity._invoke(attempt, _input(activity, text, attempt._format))
                outcome = succeeded(activity, result, attempt._format)
            if attempt._witnesses:
                await asyncio.to_thread(attempt._check_commits)
        except BaseException as error:
            outcome = failed(activity, error)
        del self._tasks[attempt._id]
        self._finish(attempt, lines, outcome)

    def _start_task(self, activity: Activity[Any, Any], attempt: Attempt, text: str) -> None:
        self._tasks[attempt._id] = asyncio.create_task(self._run_async(activity, attempt, text))

    def _cancel_task(self, attempt: int) -> None:
        # After the task's first turn, so that it has begun, and reports its end.
        if task := self._tasks.get(attempt):
            task.get_loop().call_soon(task.cancel)

    def _capture(self, attempt: Attempt) -> _output.Lines:
        lines = _output.Lines(lambda text: self.send({"type": "log", "attempt": attempt._id, "text": text}))
        _output.current.set(lines)
        return lines

    def _finish(self, attempt: Attempt, lines: _output.Lines, outcome: Frame) -> None:
        lines.flush()
        attempt._witnesses.clear()
        del self._attempts[attempt._id]
        self.send({"type": "done", "attempt": attempt._id, **outcome})


async def _enter(stack: AsyncExitStack, hooks: Sequence[Hook], *arguments: object) -> None:
    for hook in hooks:
        if inspect.isasyncgenfunction(hook):
            await stack.enter_async_context(asynccontextmanager(hook)(*arguments))
        else:
            stack.enter_context(contextmanager(hook)(*arguments))


def _input(activity: Activity[Any, Any], text: str, format: int) -> Any:
    try:
        return activity._input.decode(text, f"input of {activity.name!r}", format)
    except ValueError as error:
        raise Mismatch(error) from None


def succeeded(contract: Any, result: object, format: int) -> Frame:
    try:
        return {"value": pack(contract._result, result, f"result of {contract.name!r}", format)}
    except TypeError as error:
        raise Mismatch(error) from None


def failed(contract: Any, error: BaseException) -> Frame:
    error = as_failure(error) or error
    retryable = not isinstance(error, getattr(contract, "fatal", ()))
    delay = milliseconds(error.delay) if isinstance(error, RetryAfter) else None
    stalls = type(error) in (Stall, Mismatch)
    return {"failure": dump(error, retryable=retryable), "retry_after_ms": delay, "stalls": stalls}
