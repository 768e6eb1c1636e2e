"""Receives signals and updates. Each leaves the engine's mailbox only while something here is waiting for it."""

import asyncio
import inspect
from collections.abc import Callable, Generator
from typing import Any, Generic, TypeVar

from ._channel import Frame
from ._contracts import Signal, Update
from ._failure import Failure, dump, pack, unpack
from ._run import Copy
from ._steps import Wait, WaitTask

T = TypeVar("T")

# While this many handlers run, further signals wait in their mailboxes.
_MAX_RUNNING = 1000

_STALE_INPUT = (
    "continue_as_new was called while a handler was running, so its input may lack what that changes: "
    "wait for handlers_idle before you work out the input"
)

Message = Signal[Any] | Update[Any, Any]


class Reply(Generic[T]):
    """The way to answer one update.

    If the run ends first, the sender is told. If it continues as new, the run gets the update again.
    """

    def __init__(self, copy: Copy, update: Update[Any, T], key: str) -> None:
        self._copy, self._update, self._key = copy, update, key

    def send(self, answer: T) -> None:
        value = pack(self._update._result, answer, "update's answer", self._copy.format)
        self._copy.send({"type": "answer", "key": self._key, "value": value})

    def reject(self, reason: Failure | str) -> None:
        failure = Failure(reason) if isinstance(reason, str) else reason
        self._copy.send({"type": "answer", "key": self._key, "failure": dump(failure)})


class _Reader:
    """Receives one signal or update while it is open. `deliver` gets None if the run is asked to cancel instead."""

    def __init__(self, copy: Copy, message: Message, deliver: Callable[[tuple[Any, str] | None], None]) -> None:
        self._copy, self._message, self._deliver = copy, message, deliver
        self._wait: int | None = None

    def open(self) -> None:
        if self._wait is None:
            kind = "update" if isinstance(self._message, Update) else "signal"
            self._wait = self._copy.open({"type": kind, "name": self._message.name}, self._arrive)

    def close(self) -> None:
        if self._wait is not None:
            self._copy.drop(self._wait)
            self._wait = None

    def _arrive(self, frame: Frame) -> None:
        self._wait = None
        if "failure" in frame:
            return self._deliver(None)
        if frame.get("rejected"):
            # The run has gone on without this signal, so it stays rejected even if it would now fit its type.
            return self._reject(frame["key"], Failure("it was rejected before", kind="payload"))
        try:
            payload = unpack(self._message._input, frame["value"], "signal's payload", self._copy.format)
        except Failure as invalid:
            self._copy.send({"type": "log", "text": f"the signal {self._message.name!r} was rejected: {invalid}"})
            return self._reject(frame["key"], invalid)
        self._deliver((payload, frame["key"]))

    def _reject(self, key: str, why: Failure) -> None:
        self._copy.send({"type": "reject", "key": key, "failure": dump(why)})
        self.open()


class _ReceivingTask(WaitTask):
    """The task of a `receive`.

    If `asyncio.wait` returns before the signal comes, it does not cancel this task. The signal then stays queued until
    the task is waited for again.
    """

    watchers = 0

    def add_done_callback(self, fn: Any, /, *, context: Any = None) -> None:
        super().add_done_callback(fn, context=context)
        self.watchers += 1
        self._wait().set_wanted(True)

    def remove_done_callback(self, fn: Any, /) -> int:
        self.watchers -= (removed := super().remove_done_callback(fn))
        self._wait().set_wanted(self.watchers > 0)
        return removed


class Receiving(Wait[T]):
    _task_class = _ReceivingTask

    def __init__(self, copy: Copy, message: Message) -> None:
        super().__init__(copy)
        self._message, self._reader = message, _Reader(copy, message, self._deliver)
        self._is_awaited = False

    def set_wanted(self, wanted: bool) -> None:
        if wanted and self._is_awaited and not self._outcome.done():
            self._reader.open()
        else:
            self._reader.close()

    def _withdraw(self) -> None:
        self._attend()
        self._reader.close()

    def _deliver(self, received: tuple[Any, str] | None) -> None:
        if received is None:
            self._outcome.cancel()
        elif isinstance(self._message, Update):
            self._outcome.set_result((received[0], Reply(self._copy, self._message, received[1])))
        else:
            self._outcome.set_result(received[0])

    def __await__(self) -> Generator[Any, None, T]:
        self._attend()
        self._is_awaited = True
        self.set_wanted(True)
        received: T = yield from self._outcome.__await__()
        return received


class Handlers:
    def __init__(self, copy: Copy) -> None:
        self._copy = copy
        self._readers: dict[str, _Reader] = {}
        self._running: set[asyncio.Task[None]] = set()
        self._closings = 0

    def add(self, message: Message, handler: Callable[[Any], Any]) -> None:
        def deliver(received: tuple[Any, str] | None) -> None:
            if received:
                self._running.add(task := self._copy.loop.create_task(self._handle(message, handler, *received)))
                task.add_done_callback(self._ended)
            self._listen()

        if replaced := self._readers.get(message.name):
            replaced.close()
        self._readers[message.name] = _Reader(self._copy, message, deliver)
        self._listen()

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        self._listen()

    def _listen(self) -> None:
        for reader in self._readers.values():
            if self._closings or len(self._running) >= _MAX_RUNNING:
                reader.close()
            else:
                reader.open()

    async def _handle(self, message: Message, handler: Callable[[Any], Any], payload: Any, key: str) -> None:
        copy = self._copy
        try:
            answer = handler(payload)
            answer = await answer if inspect.isawaitable(answer) else answer
            if isinstance(message, Update):
                Reply(copy, message, key).send(answer)
        except BaseException as error:
            if not (failure := copy.failure_of(error)):
                copy.crash(error)
            elif isinstance(message, Update):
                Reply(copy, message, key).reject(failure)
            elif failure is not copy.cancelled:
                copy.end({"type": "return", "failure": dump(failure)})

    async def idle(self) -> None:
        def has_signals() -> bool:
            return any(self._copy.ask(type="has_signal", name=name) == "true" for name in self._readers)

        self._check_outside("handlers_idle")
        await self._copy.until(lambda: not self._running and not has_signals())

    async def finish(self) -> None:
        """Once the workflow's function has returned, waits for the running handlers, and lets no other begin."""
        self._closings += 1
        self._listen()
        if self._is_busy():
            await self._copy.until(lambda: not self._running)

    async def close(self, *, has_input: bool) -> None:
        """Before the run continues as new, waits for the handlers that are running, and lets no other begin."""
        self._check_outside("continue_as_new")
        if self._copy.format >= 3 and has_input and self._is_busy():
            self._copy.end({"type": "not_durable", "message": _STALE_INPUT})
            raise asyncio.CancelledError
        if self._is_busy() if self._copy.format >= 3 else self._running:
            if self._copy.format < 3:
                warning = "continue_as_new waits for handlers, and its input may lack what they change"
                self._copy.send({"type": "log", "text": f"{warning}: call handlers_idle first"})
            self._closings += 1
            self._listen()
            try:
                await self._copy.until(lambda: not self._running)
            finally:
                self._closings -= 1
                self._listen()

    def _is_busy(self) -> bool:
        return not all(task.done() for task in self._running)

    def _check_outside(self, call: str) -> None:
        if asyncio.current_task() in self._running:
            remedy = "set a flag there, and call it from the workflow's function"
            raise RuntimeError(f"{call} would wait for the handler that calls it: {remedy}")
