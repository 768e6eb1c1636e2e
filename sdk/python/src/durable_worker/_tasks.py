"""A workflow's futures and tasks. They keep track of who has waited for them, so that no outcome goes unseen."""

import asyncio
import sys
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

from . import _guard

if TYPE_CHECKING:
    from ._loop import Loop

Call = tuple[str, str, int]
"""A description of a call, with its file and line."""


class Future(asyncio.Future[Any]):
    """A future that hashes by its number, and not its address, so asyncio's sets have the same order on replay."""

    number = 0

    def __hash__(self) -> int:
        return self.number


class Watched(asyncio.Future[Any]):
    """A future that calls `attend` whenever something waits for it, reads it or cancels it."""

    def attend(self) -> None:
        raise NotImplementedError

    def has_unseen_failure(self) -> bool:
        """Whether nothing has retrieved the exception. asyncio reads this flag only when the future is collected."""
        # A gather that was cancelled has a CancelledError as its exception.
        return self._log_traceback and not isinstance(self._exception, asyncio.CancelledError)

    def add_done_callback(self, fn: Any, /, *, context: Any = None) -> None:
        super().add_done_callback(fn, context=context)
        if _is_waiting(getattr(fn, "func", fn)):
            self.attend()

    def cancel(self, msg: Any | None = None) -> bool:
        self.attend()
        return super().cancel(msg)

    def result(self) -> Any:
        self.attend()
        return super().result()

    def exception(self) -> BaseException | None:
        self.attend()
        return super().exception()

    def __await__(self) -> Generator[Any, None, Any]:
        self.attend()
        return super().__await__()


def _is_waiting(callback: object) -> bool:
    """Whether a done callback means that something is waiting for the future.

    Whatever combines futures adds a callback to each. The app's own callbacks do not count, nor does the one that a
    shield adds to itself.
    """
    package = str(getattr(callback, "__module__", "")).partition(".")[0]
    return package in ("asyncio", __package__) and getattr(callback, "__name__", "") != "_outer_done_callback"


class Task(Watched, asyncio.Task[Any]):
    effect: Call | None = None
    """The activity or child that the task is waiting for."""

    def __init__(self, coroutine: Any, loop: "Loop", **options: Any) -> None:
        self.number = next(loop.numbers)
        self.waiters: set[asyncio.Task[Any]] = set()
        super().__init__(coroutine, loop=loop, **options)

    def __hash__(self) -> int:
        return self.number

    def attend(self) -> None:
        if not self.done() and (waiter := asyncio.current_task(self.get_loop())):
            self.waiters.add(waiter)


class Combined(Watched):
    """The future that `asyncio.gather` or `asyncio.shield` returns. Like a call of the context, it must be awaited."""

    def expect(self, what: str) -> None:
        assert _guard.watch.copy
        self._copy, caller = _guard.watch.copy, sys._getframe(3)
        self._copy.unawaited[self] = what, caller.f_code.co_filename, caller.f_lineno
        asyncio.Future.add_done_callback(self, self._copy.loop.keep_if_failed)

    def attend(self) -> None:
        self._copy.unawaited.pop(self, None)


class Shielding(Combined, Future):
    pass


class Gathering(Combined, vars(asyncio.tasks)["_GatheringFuture"]):  # type: ignore[misc]
    __init__: Callable[..., None]
