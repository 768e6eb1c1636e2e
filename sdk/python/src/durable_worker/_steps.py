"""The awaitables that a workflow's context returns.

A step is cancelled only with its task, by a call of `cancel`, or by the run's end. Being unused never cancels it.
"""

import asyncio
import json
import weakref
from collections.abc import Awaitable, Callable, Coroutine, Generator, Iterable
from functools import cached_property, partial, wraps
from typing import Any, Generic, TypeVar, cast

from ._channel import Frame
from ._failure import Failure, as_failure, is_cancel, load
from ._run import Copy
from ._tasks import Call, Future, Task

T_co = TypeVar("T_co", covariant=True)
Method = TypeVar("Method", bound=Callable[..., Coroutine[Any, Any, Any]])


class _Outcome(Future):
    # The reference is weak, since a cycle for each step would keep the garbage collector busy.
    wait: "weakref.ref[Wait[Any]]"

    def cancel(self, msg: Any | None = None) -> bool:
        if (wait := self.wait()) is not None:
            wait._withdraw()
        return super().cancel(msg)


class WaitTask(Task):
    """The task of a single wait. Awaiting or cancelling the task counts for the wait, even before the task begins."""

    def attend(self) -> None:
        super().attend()
        self._wait()._attend()

    def has_unseen_failure(self) -> bool:
        """Whether no reader has seen the failure. A step can be awaited many times, as after a shield has timed out."""
        wait = self._wait()
        return super().has_unseen_failure() and all(it.get_coro() is wait and it._log_traceback for it in wait._readers)

    def _wait(self) -> Any:
        return self.get_coro()


class _Expected(Coroutine[Any, Any, T_co], Generic[T_co]):
    """An awaitable that the context returns. It is a coroutine, so that all of asyncio accepts it."""

    _task_class = WaitTask

    def __init__(self, copy: Copy) -> None:
        self._copy = copy
        self._readers: list[Task] = []

    def _attend(self) -> None:
        self._copy.unawaited.pop(self, None)

    def __bool__(self) -> bool:
        raise TypeError("this is a wait, and not its result: put await before it")


class _Deferred(_Expected[T_co]):
    """A call of an `async def`. Its coroutine is made only once it is used, since Python warns of one that is not."""

    def __init__(self, copy: Copy, make: Callable[[], Coroutine[Any, Any, T_co]]) -> None:
        super().__init__(copy)
        self._make = make

    @cached_property
    def _coroutine(self) -> Coroutine[Any, Any, T_co]:
        self._attend()
        return self._make()

    def __await__(self) -> Generator[Any, None, T_co]:
        return self._coroutine.__await__()

    def send(self, value: Any, /) -> Any:
        return self._coroutine.send(value)

    def throw(self, *error: Any) -> Any:
        return self._coroutine.throw(*error)

    def close(self) -> None:
        self._coroutine.close()


def expected(method: Method) -> Method:
    """Decorates an `async def` of the context, whose bare coroutine would count as true if `await` were forgotten."""

    @wraps(method)
    def call(context: Any, /, *arguments: Any, **options: Any) -> Any:
        copy, make = context._copy, partial(method, context, *arguments, **options)
        if copy.format < 3:
            return make()
        copy.expect(deferred := _Deferred(copy, make), f"the call of {method.__name__}")
        return deferred

    return cast(Method, call)


class Wait(_Expected[T_co]):
    """A wait for the engine. Unlike most coroutines, it can be awaited again."""

    def __init__(self, copy: Copy) -> None:
        super().__init__(copy)
        self._outcome = _Outcome(loop=copy.loop)
        self._outcome.wait = weakref.ref(self)
        self._driver: Generator[Any, None, T_co] | None = None

    def _withdraw(self) -> None:
        raise NotImplementedError

    def send(self, value: Any, /) -> Any:
        self._driver = self._driver or self.__await__()
        return self._driver.send(value)

    def throw(self, *error: Any) -> Any:
        self._outcome.cancel()
        return (self._driver or self.__await__()).throw(*error)

    def close(self) -> None:
        self._outcome.cancel()


class Step(Wait[T_co]):
    """An activity, a timer or a child. It begins when it is made, and awaiting it gives its result."""

    def __init__(self, copy: Copy, on: Frame, read: Callable[[str], T_co]) -> None:
        super().__init__(copy)
        self._read = read
        self._wait = copy.open(on, self._outcome.set_result)
        self._effect: Call | None = None
        """Where the step was made, if it is an activity or a child that the end of the run would stop."""

    def _withdraw(self) -> None:
        self._attend()
        self._copy.drop(self._wait)

    def __await__(self) -> Generator[Any, None, T_co]:
        # Nothing may be waiting for this step's own task, so an effect there counts as awaited only once it succeeds.
        if not (self._effect and self._driver):
            self._attend()
        task = cast(Task, asyncio.current_task(self._copy.loop))
        task.effect = self._effect
        try:
            frame = yield from self._outcome.__await__()
        finally:
            task.effect = None
        if "failure" in frame:
            self._readers.append(task)
            failure = load(json.loads(frame["failure"]))
            raise asyncio.CancelledError if self._copy.cancelled and is_cancel(failure) else failure
        self._attend()
        return self._read(frame["value"])

    def cancel(self) -> "Step[None]":
        """Cancels the step.

        The returned step ends once this one can have no more effect, and a child has finished undoing.
        """
        self._outcome.cancel()
        return pause(self._copy, {"type": "settled", "undone": self._wait})


def pause(copy: Copy, on: Frame) -> Step[None]:
    return Step(copy, on, lambda _: None)


async def first(
    copy: Copy, waits: Iterable[Awaitable[T_co]], count: int | None, *, spare: bool
) -> list[tuple[int, T_co]]:
    """Returns the first `count` successes, or all of them, with their indexes.

    With `spare`, it tolerates failures for as long as `count` can still be reached.
    """
    tasks = [asyncio.ensure_future(wait, loop=copy.loop) for wait in waits]
    count = len(tasks) if count is None else count
    bearable = len(tasks) - count if spare else 0
    ended: asyncio.Queue[int] = asyncio.Queue()
    for place, task in enumerate(tasks):
        task.add_done_callback(lambda _, place=place: ended.put_nowait(place))  # type: ignore[misc]
    results: list[tuple[int, T_co]] = []
    try:
        if count > len(tasks):
            raise Failure(f"{count} results were asked of {len(tasks)} waits")
        while len(results) < count:
            place = await ended.get()
            try:
                results.append((place, tasks[place].result()))
            except Exception as error:
                if (bearable := bearable - 1) < 0 or not as_failure(error):
                    raise
        return results
    finally:
        await _cancel(copy, tasks)


async def _cancel(copy: Copy, tasks: Iterable[asyncio.Future[Any]]) -> None:
    """Cancels tasks and waits while they clean up, as a TaskGroup does. Raises any error from the cleanup."""
    losers, interruption = [task for task in tasks if task.cancel()], None
    while not copy.is_over and (tidying := [task for task in losers if not task.done()]):
        try:
            await asyncio.wait(tidying)
        except asyncio.CancelledError as cancelled:
            interruption = cancelled
    errors = [task.exception() for task in losers if task.done() and not task.cancelled()]
    if error := next(filter(None, errors), interruption):
        raise error
