"""The handle through which a workflow does everything."""

from __future__ import annotations

import asyncio
import json
import weakref
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from types import TracebackType
from typing import (
    TYPE_CHECKING,
    Any,
    NoReturn,
    ParamSpec,
    Self,
    TypedDict,
    TypeVar,
    TypeVarTuple,
    Unpack,
    cast,
    get_args,
)
from uuid import UUID

from . import _guard
from ._channel import Frame
from ._codec import codec
from ._codec.members import with_raw
from ._contracts import Activity, ParentClose, Query, Runnable, Signal, Takes, Update, Workflow, require
from ._failure import MAX_ROW_BYTES, Failure, TimedOut, check_size, dump, pack, show, unpack
from ._handlers import Handlers, Receiving, Reply
from ._loop import Loop, runs_jobs_inline
from ._run import Copy
from ._starts import pack_signal
from ._steps import Step, expected, first, pause
from ._values import NOTHING, Duration, milliseconds

if TYPE_CHECKING:
    from typing_extensions import TypeForm

P = ParamSpec("P")
Ts = TypeVarTuple("Ts")
In = TypeVar("In")
Out = TypeVar("Out")
T = TypeVar("T")
U = TypeVar("U")

_EPOCH = datetime.fromtimestamp(0, UTC)

SEND_SIGNAL = Activity("durable.signal", Any, None)
"""The engine's own activity behind `Context.signal`."""


class ChildOptions(TypedDict, total=False):
    id: str | None
    on_parent_close: ParentClose
    """What becomes of the child if its step is cancelled, or this run ends first. By default it is cancelled."""


class Context:
    """A workflow's only access to the outside world.

    A workflow is run again from its journal, so it must decide the same each time. It awaits only what this context and
    asyncio give it, and leaves I/O and threads alone. The clock and `random` give the same on every replay.

    A request to cancel raises `asyncio.CancelledError` in the workflow, once. Later steps work, so it can compensate.
    """

    def __init__(self, copy: Copy, workflow: Workflow[Any, Any]) -> None:
        self._copy, self._workflow, self._handlers = copy, workflow, Handlers(copy)
        copy.context = weakref.ref(self)

    @property
    def run_id(self) -> str:
        return self._copy.run_id

    def call(self, activity: Activity[P, Out], /, *arguments: P.args, **named: P.kwargs) -> Step[Out]:
        """Schedules an activity. The step returns the result once an attempt succeeds, or raises once none is left."""
        on = {"type": "activity", **_call(self._copy, activity, arguments, named)}
        step = Step(self._copy, on, self._reader(activity))
        step._effect = self._copy.expect(step, f"the call of {activity.name!r}")
        return step

    def child(
        self, workflow: Takes[Callable[[*Ts], Workflow[[], Out]]], *arguments: *Ts, **options: Unpack[ChildOptions]
    ) -> Step[Out]:
        """Starts a run of another workflow. Keywords are options, so name arguments with `workflow.with_args`."""
        require(workflow, Workflow, "child")
        child = cast("Workflow[..., Out]", workflow)
        input = child._gather_beside(arguments, options, ChildOptions.__annotations__)
        id, on_parent_close = options.get("id"), options.get("on_parent_close", "cancel")
        if on_parent_close not in get_args(ParentClose) or not isinstance(id, str | None):
            raise ValueError(f"a child's id is a str, and on_parent_close is one of {get_args(ParentClose)}")
        text = pack(child._input, input, f"input of {child.name!r}", self._copy.format)
        on = {"type": "child", "name": child.name, "input": text, "id": id, "on_parent_close": on_parent_close}
        step = Step(self._copy, on, self._reader(child))
        if on_parent_close != "abandon":
            step._effect = self._copy.expect(step, f"the child {child.name!r}")
        return step

    def _reader(self, called: Runnable[..., Out]) -> Callable[[str], Out]:
        return lambda text: called._result.decode(text, f"result of {called.name!r}", self._copy.format)

    def signal(self, run_id: str, signal: Signal[T], payload: T = NOTHING) -> Step[None]:
        """Sends a signal to another run, once. It fails with the kind `unknown_run` or `run_ended`."""
        if not isinstance(run_id, str):
            raise TypeError(f"signal takes a run's id, which is a str, before the signal, and not {run_id!r}")
        text, hints = pack_signal(signal, payload, "signal")
        input = check_size(with_raw({"run_id": run_id, "name": signal.name}, payload=text, hints=hints), "signal")
        step = pause(self._copy, _builtin(SEND_SIGNAL.name, input))
        step._effect = self._copy.expect(step, f"the sending of {signal.name!r}")
        return step

    def signal_link(self, signal: Signal[Any], valid_for: Duration) -> Step[str]:
        """Gives the path of a signed link, to which anybody can POST this signal's payload for this run."""
        require(signal, Signal, "signal_link")
        input = json.dumps({"signal": signal.name, "valid_for_ms": milliseconds(valid_for)})
        step: Step[str] = Step(self._copy, _builtin("durable.link", input), json.loads)
        step._effect = self._copy.expect(step, f"the link for {signal.name!r}")
        return step

    def allow_late(self, signal: Signal[Any]) -> None:
        """Says that it is harmless if this signal is never received, or is sent after the run has ended."""
        require(signal, Signal, "allow_late")
        self._copy.ask(type="allow_late", name=signal.name)

    def sleep(self, delay: Duration) -> Step[None]:
        """Starts a durable timer, as `asyncio.sleep` does in a workflow. A sleeping workflow occupies no worker."""
        self._copy.expect(step := pause(self._copy, {"type": "sleep", "ms": milliseconds(delay)}), "the sleep")
        return step

    def sleep_until(self, time: datetime) -> Step[None]:
        """A durable timer that ends once the database's clock has reached `time`, which needs a time zone."""
        if time.utcoffset() is None:
            raise ValueError("sleep_until needs a time with a zone, such as one made from cx.now()")
        step = pause(self._copy, {"type": "sleep_until", "unix_ms": milliseconds(time - _EPOCH)})
        self._copy.expect(step, "the sleep")
        return step

    def settled(self) -> Step[None]:
        """Waits until no step that this run has given up on can still have an effect.

        Await it before compensating by hand.
        """
        self._copy.expect(step := pause(self._copy, {"type": "settled"}), "the call of settled")
        return step

    def receive(self, signal: Signal[T]) -> Coroutine[Any, Any, T]:
        """Waits for the next signal of this name, in order. A signal of the wrong type is rejected and skipped."""
        require(signal, Signal, "receive")
        receiving: Receiving[T] = Receiving(self._copy, signal)
        self._copy.expect(receiving, f"the receive of {signal.name!r}")
        return receiving

    def receive_update(self, update: Update[In, Out]) -> Coroutine[Any, Any, tuple[In, Reply[Out]]]:
        """Waits for the next update of this name. Its sender waits for the reply, which may come many steps later."""
        require(update, Update, "receive_update")
        receiving: Receiving[tuple[In, Reply[Out]]] = Receiving(self._copy, update)
        self._copy.expect(receiving, f"the receive of {update.name!r}")
        return receiving

    def on_signal(self, signal: Signal[T], handler: Callable[[T], object]) -> None:
        """Runs `handler`, which can be async, for each signal, beside the workflow. If it fails, so does the run."""
        require(signal, Signal, "on_signal")
        self._handlers.add(signal, handler)

    def on_update(self, update: Update[In, Out], handler: Callable[[In], Awaitable[Out] | Out]) -> None:
        """Runs `handler` for each update.

        The sender gets the handler's answer or its `Failure`, and the run goes on.
        """
        require(update, Update, "on_update")
        self._handlers.add(update, handler)

    @expected
    async def handlers_idle(self) -> None:
        """Waits until no handler is running, and no signal is waiting for one."""
        await self._handlers.idle()

    def on_query(self, query: Query[In, Out], handler: Callable[[In], Out]) -> None:
        """Answers a query from now on, even after the run has ended. The handler must only read."""
        require(query, Query, "on_query")

        def answer(argument: str) -> str:
            given = unpack(query._input, argument, "query's argument", self._copy.format)
            return pack(query._result, handler(given), "query's answer", self._copy.format, MAX_ROW_BYTES)

        self._copy.queries[query.name] = answer
        self._copy.send({"type": "on_query", "name": query.name})

    @expected
    async def until(self, condition: Callable[[], object]) -> None:
        """Waits until a condition over the workflow's own state is true."""
        await self._copy.until(condition)

    @expected
    async def all(self, waits: Iterable[Awaitable[T]]) -> list[T]:
        """Returns every result, in the order given.

        Unlike with `asyncio.gather`, the first failure cancels the rest.
        """
        results = dict(await first(self._copy, waits, None, spare=False))
        return [results[place] for place in range(len(results))]

    @expected
    async def some(self, count: int, waits: Iterable[Awaitable[T]]) -> list[T]:
        """Returns the first `count` successes as they came, and cancels the rest. Raises once too many have failed."""
        return [result for _, result in await first(self._copy, waits, count, spare=True)]

    @expected
    async def any(self, waits: Iterable[Awaitable[T]]) -> T:
        """Returns the first success, and cancels the rest. If all fail, it raises the last failure."""
        return (await self.some(1, waits))[0]

    @expected
    async def race(self, one: Awaitable[T], other: Awaitable[U]) -> T | U:
        """Returns or raises the outcome of whichever wait ends first, and cancels the other."""
        waits: list[Awaitable[T | U]] = [one, other]
        return (await first(self._copy, waits, 1, spare=False))[0][1]

    @expected
    async def timeout(self, limit: Duration, wait: Awaitable[T]) -> T:
        """Awaits `wait` for at most `limit`.

        After that, it cancels the wait and raises `TimedOut`, which is both a `TimeoutError` and a `Failure`.
        """
        waits: list[Awaitable[Any]] = [wait, self.sleep(limit)]
        [(place, result)] = await first(self._copy, waits, 1, spare=False)
        if place == 1:
            raise TimedOut(f"it had not ended after {timedelta(milliseconds=milliseconds(limit))}")
        ended: T = result
        return ended

    @expected
    async def shield(self, work: Awaitable[T]) -> T:
        """Holds back a request to cancel the run until `work` has ended."""
        self._copy.send({"type": "shield"})
        try:
            return await work
        finally:
            self._copy.send({"type": "unshield"})

    def saga(self) -> Saga:
        """Returns a saga for `async with`. If the block fails or is cancelled, its undos are called, last first."""
        return Saga(self._copy)

    @contextmanager
    def without_threads(self) -> Iterator[None]:
        """Inside this block, what a library gives to an executor runs at once, as a part of the workflow.

        That is how LangGraph calls a plain node or router. Such a function runs on every replay, so it must do no I/O.
        """
        token = runs_jobs_inline.set(True)
        try:
            yield
        finally:
            runs_jobs_inline.reset(token)

    def now(self) -> datetime:
        """Returns the time by the database's clock, in UTC, and records it in the journal."""
        return _EPOCH + timedelta(milliseconds=int(self._copy.ask(type="now")))

    def random(self) -> int:
        """Returns a random number of 64 bits, and records it. For more numbers, seed a `random.Random` with it."""
        return int(self._copy.ask(type="random"))

    def uuid(self) -> UUID:
        """Returns a random UUID, and records it in the journal."""
        return UUID(json.loads(self._copy.ask(type="uuid")))

    def record(self, name: str, kind: TypeForm[T], make: Callable[[], T]) -> T:
        """Calls `make` and records its value. A replay gets the value without the call.

        `make` must be quick, and safe to repeat.
        """
        converter, recalled = codec(kind), self._copy.reply_to({"type": "recall", "name": name})
        if recalled is None:
            try:
                with _guard.unwatched():
                    made = pack(converter, make(), "recorded value", self._copy.format)
            except Exception as error:
                # With no value in the journal a replay could not fail the same way, so the workflow must not go on.
                self._copy.crash(error)
                raise
            recalled = self._copy.ask(type="record", name=name, value=made)
        value: T = converter.decode(recalled, "recorded value", self._copy.format)
        return value

    def changed(self, change: str) -> bool:
        """Guards a change to the code: false in a run that passed this point before the change, true in every other."""
        return self._copy.ask(type="changed", name=change) == "true"

    def set_progress(self, value: object) -> None:
        """Replaces the run's progress, a value of up to 8 KiB."""
        self._copy.ask(type="progress", value=show(value, "progress"))

    def stream(self, item: object) -> None:
        """Appends an item of up to 64 KiB to the run's stream."""
        self._copy.ask(type="stream", value=show(item, "stream's item"))

    def set_label(self, name: str, value: object) -> None:
        """Gives the run a label that it can be found by, in place of any that has this name."""
        self._copy.ask(type="label", name=name, value=str(value))

    @expected
    async def continue_as_new(self, /, *arguments: object, **named: object) -> NoReturn:
        """Begins this run afresh with these arguments, so that its replay stays short.

        The run keeps its id, and the signals that it has not received.
        """
        input = self._workflow._gather(arguments, named)
        await self._handlers.close(has_input=any(it is not None for it in (*arguments, *named.values())))
        await self._copy.check_awaited()
        self._copy.end({"type": "continue", "input": pack(self._workflow._input, input, "input", self._copy.format)})
        raise asyncio.CancelledError


def current_context() -> Context | None:
    """Returns the context of the workflow that is running, for an adapter that a framework calls without one."""
    loop = asyncio._get_running_loop()
    return cast(Copy, loop.owner).context() if isinstance(loop, Loop) else None


class Saga:
    """The list of what to undo. See `Context.saga`."""

    def __init__(self, copy: Copy) -> None:
        self._copy, self._number, self._was_entered = copy, 0, False

    def undo(self, activity: Activity[P, Any], /, *arguments: P.args, **named: P.kwargs) -> None:
        """Adds an undo.

        Add it before its step, since the step may half happen. So the undo must cope with having nothing to undo.
        """
        self._add(_call(self._copy, activity, arguments, named), None)

    def undo_of(self, step: Step[T], activity: Activity[P, Any], /, *arguments: P.args, **named: P.kwargs) -> Step[T]:
        """Adds the undo of one call, and returns the call.

        The undo is skipped if no attempt of that call began.
        """
        if not isinstance(step, Step):
            raise TypeError("undo_of takes a call that has not been awaited: await saga.undo_of(cx.call(...), ...)")
        self._add(_call(self._copy, activity, arguments, named), step._wait)
        return step

    def _add(self, call: Frame, of: int | None) -> None:
        if not self._number:
            raise RuntimeError("a saga takes undos only inside its block: async with cx.saga() as saga")
        self._copy.send({"type": "undo", "saga": self._number, "call": call, "of": of})

    def __bool__(self) -> bool:
        if self._copy.format >= 3 and not self._was_entered:
            raise TypeError("this is a saga, and not its result: use it as async with cx.saga() as saga")
        return True

    async def __aenter__(self) -> Self:
        self._number, self._was_entered = next(self._copy.loop.numbers), True
        self._copy.send({"type": "saga", "saga": self._number})
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        copy, number, self._number = self._copy, self._number, 0
        if error is None:
            return copy.send({"type": "keep", "saga": number})
        cause = copy.failure_of(error)
        if isinstance(error, asyncio.CancelledError):
            cause = cause or Failure("the saga was dropped before it had ended")
        if cause is None:
            # The run stalls even if the workflow would catch the error, since the saga is neither done nor undone.
            copy.crash(error)
        elif not copy.is_over:
            await pause(copy, {"type": "unwind", "saga": number, "cause": dump(cause)})


def _call(copy: Copy, activity: Activity[..., Any], arguments: tuple[object, ...], named: dict[str, Any]) -> Frame:
    require(activity, Activity, "call")
    input = activity._gather(arguments, named)
    text = pack(activity._input, input, f"input of {activity.name!r}", copy.format)
    return {"name": activity.name, "input": text, "options": activity._options, "limit_key": activity._key(input)}


def _builtin(name: str, input: str) -> Frame:
    return {"type": "activity", "name": name, "input": input, "options": {}, "limit_key": None}
