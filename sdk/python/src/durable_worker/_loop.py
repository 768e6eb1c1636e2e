"""An event loop that behaves the same on every replay. Its timers are durable, and it has no I/O and no threads."""

import asyncio
import itertools
import sys
import traceback
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterable
from contextvars import Context, ContextVar
from functools import cache
from typing import Any, NoReturn, Protocol

from . import _guard
from ._tasks import Future, Gathering, Shielding, Task, Watched

runs_jobs_inline = ContextVar("runs_jobs_inline", default=False)
"""Whether the workflow is inside `Context.without_threads`."""

# How often a task that is being unwound is cancelled, before it counts as one that never ends.
_CANCELS = 100
# How many generators are kept before those that have ended are looked for.
_GENERATORS = 100


class Owner(Protocol):
    def start_timer(self, seconds: float, ended: Callable[[bool], None]) -> int: ...
    def drop(self, wait: int) -> None: ...
    def crash(self, bug: BaseException) -> None: ...
    def refuse(self, what: str) -> BaseException: ...


class Loop(asyncio.AbstractEventLoop):
    def __init__(self, owner: Owner) -> None:
        self.owner, self.numbers = owner, itertools.count(1)
        # The loop holds its tasks, so that the garbage collector never runs a `finally`.
        self.tasks: dict[Task, None] = {}
        self._failed: list[Watched] = []
        self._generators: dict[AsyncGenerator[Any, Any], asyncio.Task[Any] | None] = {}
        self._most_generators = _GENERATORS
        self._ready: deque[asyncio.Handle] = deque()
        self._timers: dict[int, int] = {}
        self._time = 0.0

    def run(self, when_quiet: Callable[[], None]) -> None:
        """Runs callbacks until none is ready. It then calls `when_quiet`, and goes on if that made any ready."""
        outer, hooks = asyncio._get_running_loop(), sys.get_asyncgen_hooks()
        asyncio._set_running_loop(self)
        sys.set_asyncgen_hooks(self._hold, None)
        _guard.watch.refuse = self.owner.refuse
        try:
            while self._ready or (when_quiet() or self._ready):  # type: ignore[func-returns-value]
                if not (handle := self._ready.popleft()).cancelled():
                    try:
                        handle._run()
                    except (SystemExit, KeyboardInterrupt) as exit:
                        self.owner.crash(exit)
        finally:
            _guard.watch.refuse = None
            sys.set_asyncgen_hooks(*hooks)
            asyncio._set_running_loop(outer)

    def _hold(self, generator: AsyncGenerator[Any, Any]) -> None:
        self._generators[generator] = asyncio.current_task(self)
        # An agent uses dozens of generators in each turn, and each would keep its task's variables until the run ends.
        if len(self._generators) > self._most_generators:
            self._generators = {it: task for it, task in self._generators.items() if getattr(it, "ag_frame", True)}
            self._most_generators = 2 * len(self._generators) + _GENERATORS

    async def close_generators(self) -> None:
        """Runs the `finally` of each async generator that was left early, by this task or by one that has ended."""
        for generator, task in reversed(list(self._generators.items())):
            is_left = task is None or task.done() or task is asyncio.current_task()
            if is_left and not getattr(generator, "ag_running", False):
                await generator.aclose()

    def unwind(self) -> bool:
        """Ends every task and generator, and returns whether that worked."""
        for _ in range(_CANCELS):
            if not self.tasks and not self._generators:
                return True
            for task in self.tasks:
                task.cancel()
            while self._generators and not self.tasks:
                self.create_task(_close(list(self._generators)))
                self._generators.clear()
            self.run(lambda: None)
        return not self.tasks and not self._generators

    def call_soon(self, callback: Any, *args: Any, context: Context | None = None) -> asyncio.Handle:  # type: ignore[override]
        self._ready.append(handle := asyncio.Handle(callback, args, self, context))
        return handle

    def call_soon_threadsafe(self, callback: Any, *args: Any, context: Context | None = None) -> asyncio.Handle:  # type: ignore[override]
        if asyncio._get_running_loop() is not self:
            raise self.owner.refuse("uses a thread")
        return self.call_soon(callback, *args, context=context)

    def run_in_executor(self, executor: object, func: Any, *args: Any) -> Future:  # type: ignore[override]
        # A job usually does I/O, and the guard cannot see all I/O, so only a workflow that asks has it run here.
        if not runs_jobs_inline.get():
            raise self.owner.refuse("uses a thread")
        future = self.create_future()
        try:
            future.set_result(func(*args))
        except Exception as error:
            future.set_exception(error)
        return future

    def call_later(self, delay: float, callback: Any, *args: Any, context: Context | None = None) -> Any:  # type: ignore[override]
        return self.call_at(self._time + delay, callback, *args, context=context)

    def call_at(self, when: float, callback: Any, *args: Any, context: Context | None = None) -> Any:  # type: ignore[override]
        handle = asyncio.TimerHandle(when, callback, args, self, context)

        def ended(fired: bool) -> None:
            # A request to cancel ends every timer in the journal, but only a task's own cancellation ends its sleep.
            if not fired:
                return start()
            del self._timers[id(handle)]
            self._time = max(self._time, when)
            self._ready.append(handle)

        def start() -> None:
            self._timers[id(handle)] = self.owner.start_timer(when - self._time, ended)

        start()
        return handle

    def _timer_handle_cancelled(self, handle: asyncio.TimerHandle) -> None:
        if wait := self._timers.pop(id(handle), None):
            self.owner.drop(wait)

    def time(self) -> float:
        """Returns the loop's time, which moves only as timers fire."""
        return self._time

    def create_future(self) -> Future:
        is_shield = _guard.watch.copy and sys._getframe(1).f_code is asyncio.shield.__code__
        future = Shielding(loop=self) if is_shield else Future(loop=self)
        future.number = next(self.numbers)
        if isinstance(future, Shielding):
            future.expect("the call of asyncio.shield")
        return future

    def create_task(self, coro: Any, **options: Any) -> Task:
        task: Task = getattr(coro, "_task_class", Task)(coro, self, **options)
        self.tasks[task] = None
        asyncio.Task.add_done_callback(task, self._release)
        return task

    def _release(self, task: Any) -> None:
        del self.tasks[task]
        self.keep_if_failed(task)

    def keep_if_failed(self, future: Any) -> None:
        if future.has_unseen_failure():
            self._failed.append(future)

    def unseen_failure(self) -> BaseException | None:
        """Returns the first exception of a task or a future that nothing has retrieved."""
        return next((it.exception() for it in [*self._failed, *self.tasks] if it.has_unseen_failure()), None)

    def background_tasks(self, *foreground: object) -> list[Task]:
        """Returns the running tasks that nothing has cancelled, and that only other background tasks wait for."""
        found = {it: None for it in self.tasks if it not in foreground and not it.done() and not it.cancelling()}
        while found and (awaited := [it for it in found if not it.waiters <= found.keys()]):
            for task in awaited:
                del found[task]
        return list(found)

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if error and "handle" in context:
            self.owner.crash(error)
        elif error:
            print(context["message"], "".join(traceback.format_exception(error)), sep="\n", file=sys.stderr)

    def get_task_factory(self) -> None:
        return None

    def get_exception_handler(self) -> None:
        return None

    def get_debug(self) -> bool:
        return False

    def is_running(self) -> bool:
        return True

    def is_closed(self) -> bool:
        return False


async def _close(generators: list[AsyncGenerator[Any, Any]]) -> None:
    await asyncio.gather(*(generator.aclose() for generator in generators), return_exceptions=True)


def _refuse_io(loop: Loop, *_: Any, **__: Any) -> NoReturn:
    raise loop.owner.refuse("does I/O through the event loop")


for _name in vars(asyncio.AbstractEventLoop).keys() - vars(Loop).keys():
    if not _name.startswith("_"):
        setattr(Loop, _name, _refuse_io)


@cache
def order_as_completed() -> None:
    """Makes `asyncio.as_completed` start its coroutines in the order given.

    Otherwise it starts them in the order of their addresses, which differs between replays.
    """

    def started(members: Iterable[Any] = ()) -> set[Any]:
        if not isinstance(asyncio._get_running_loop(), Loop):
            return set(members)
        return {asyncio.ensure_future(member) for member in dict.fromkeys(members)}

    vars(asyncio.tasks)["set"] = started


@cache
def watch_gather() -> None:
    """Tracks calls of `asyncio.gather`. It replaces the future's class, since the app may have imported `gather`."""
    original = vars(asyncio.tasks)["_GatheringFuture"]

    def gathering(children: Any, *, loop: object) -> Any:
        if not _guard.watch.copy or loop is not _guard.watch.copy.loop:
            return original(children, loop=loop)
        future = Gathering(children, loop=loop)
        future.expect("the call of asyncio.gather")
        return future

    vars(asyncio.tasks)["_GatheringFuture"] = gathering
