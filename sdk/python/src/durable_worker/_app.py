"""A program's workflows and activities."""

import faulthandler
import gc
import hashlib
import inspect
import os
import sys
import sysconfig
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Literal, NoReturn, Protocol, TypeVar, Unpack, overload

from . import _ambient, _forks, _output
from ._activities import Activities, Hook
from ._attempt import Attempt
from ._channel import Channel, Frame
from ._context import Context
from ._contracts import Activity, Limit, Options, Workflow, require
from ._failure import pack
from ._values import NOTHING, Duration, milliseconds
from ._workflows import Workflows

In = TypeVar("In")
Out = TypeVar("Out")
Lifespan = TypeVar("Lifespan", bound=Callable[[], Iterator[None] | AsyncIterator[None]])
Around = TypeVar("Around", bound=Callable[[Attempt], Iterator[None] | AsyncIterator[None]])


class _ActivityDecorator(Protocol):
    @overload
    def __call__(self, function: Callable[[Attempt, In], Coroutine[Any, Any, Out]], /) -> Activity[In, Out]: ...
    @overload
    def __call__(self, function: Callable[[Attempt, In], Out], /) -> Activity[In, Out]: ...
    @overload
    def __call__(self, function: Callable[[Attempt], Coroutine[Any, Any, Out]], /) -> Activity[None, Out]: ...
    @overload
    def __call__(self, function: Callable[[Attempt], Out], /) -> Activity[None, Out]: ...


class _WorkflowDecorator(Protocol):
    @overload
    def __call__(self, function: Callable[[Context, In], Awaitable[Out]], /) -> Workflow[In, Out]: ...
    @overload
    def __call__(self, function: Callable[[Context], Awaitable[Out]], /) -> Workflow[None, Out]: ...


class App:
    """Holds workflows and activities. Call `main` from the program that `--app` runs."""

    def __init__(self) -> None:
        self._workflows: dict[str, Workflow[Any, Any]] = {}
        self._activities: dict[str, Activity[Any, Any]] = {}
        self._schedules: list[Frame] = []
        self._lifespans: list[Hook] = []
        self._hooks: list[Hook] = []

    @overload
    def workflow(self, function: Callable[[Context, In], Awaitable[Out]], /) -> Workflow[In, Out]: ...
    @overload
    def workflow(self, function: Callable[[Context], Awaitable[Out]], /) -> Workflow[None, Out]: ...
    @overload
    def workflow(self, /, *, name: str | None = None) -> _WorkflowDecorator: ...
    def workflow(self, function: Any = None, /, *, name: str | None = None) -> Any:
        """Registers an `async def` that takes a `Context` and at most one input as a workflow. Runs store its name."""

        def add(function: Any) -> Workflow[Any, Any]:
            if not inspect.iscoroutinefunction(function):
                raise TypeError(f"a workflow is an async def, and {function!r} is not: to name one, pass name=")
            workflow: Workflow[Any, Any] = Workflow(name or function.__name__, Any, Any)
            workflow._bind(self, function, "a Context")
            return _register(self._workflows, workflow)

        return add if function is None else add(function)

    @overload
    def activity(self, function: Callable[[Attempt, In], Coroutine[Any, Any, Out]], /) -> Activity[In, Out]: ...
    @overload
    def activity(self, function: Callable[[Attempt, In], Out], /) -> Activity[In, Out]: ...
    @overload
    def activity(self, function: Callable[[Attempt], Coroutine[Any, Any, Out]], /) -> Activity[None, Out]: ...
    @overload
    def activity(self, function: Callable[[Attempt], Out], /) -> Activity[None, Out]: ...
    @overload
    def activity(
        self,
        /,
        *,
        name: str | None = None,
        limit: Limit | None = None,
        limit_key: Callable[[Any], object] | None = None,
        fatal: tuple[type[Exception], ...] = (),
        **options: Unpack[Options],
    ) -> _ActivityDecorator: ...
    def activity(
        self,
        function: Any = None,
        /,
        *,
        name: str | None = None,
        limit: Limit | None = None,
        limit_key: Callable[[Any], object] | None = None,
        fatal: tuple[type[Exception], ...] = (),
        **options: Unpack[Options],
    ) -> Any:
        """Registers a `def` or an `async def` that takes an `Attempt` and at most one input as an activity.

        An activity can run more than once. It is retried after any exception but a `Failure` or one of `fatal`.
        """

        def add(function: Any) -> Activity[Any, Any]:
            if not callable(function):
                raise TypeError(f"an activity is a function, and {function!r} is not: to name one, pass name=")
            if not isinstance(fatal, tuple) or not isinstance(limit, Limit | None):
                raise TypeError("fatal is a tuple of exception classes, and limit is a Limit")
            activity: Activity[Any, Any] = Activity(name or function.__name__, Any, Any, **options)
            activity._bind(self, function, "an Attempt")
            activity.limit, activity.limit_key, activity.fatal = limit, limit_key, fatal
            return _register(self._activities, activity)

        return add if function is None else add(function)

    def schedule(
        self,
        name: str,
        workflow: Workflow[In, Any],
        input: In = NOTHING,
        *,
        cron: str | None = None,
        every: Duration | None = None,
        timezone: str | None = None,
        overlap: Literal["skip", "allow"] = "skip",
        catch_up: Literal["latest", "none", "all"] = "latest",
        priority: int = 0,
    ) -> None:
        """Starts a run of `workflow` at each tick of `cron`, or at the interval `every`."""
        require(workflow, Workflow, "schedule")
        if overlap not in ("skip", "allow") or catch_up not in ("latest", "none", "all"):
            raise ValueError('overlap is "skip" or "allow", and catch_up is "latest", "none" or "all"')
        when = {"cron": cron, "every_ms": None if every is None else milliseconds(every), "timezone": timezone}
        what = {"workflow": workflow.name, "input": pack(workflow._input, input, "schedule's input")}
        self._schedules.append(
            {"name": name, **what, **when, "overlap": overlap, "catch_up": catch_up, "priority": priority}
        )

    def lifespan(self, hook: Lifespan) -> Lifespan:
        """Registers a generator that runs to its `yield` when an activity interpreter starts, and on when it stops."""
        self._lifespans.append(_generator(hook))
        return hook

    def around_attempt(self, hook: Around) -> Around:
        """Registers a generator at whose `yield` each attempt runs. An async one applies only to async activities."""
        self._hooks.append(_generator(hook))
        return hook

    def main(self) -> NoReturn:
        """Serves the worker that started this process, until the worker closes the connection."""
        role = os.environ.pop("DURABLE_INTERPRETER", None)
        if role is None:
            command = " ".join(["python", *sys.orig_argv[1:]])
            raise SystemExit(f"A worker runs this program. Try: durable dev --app '{command}'")
        channel = Channel.connect(os.environ.pop("DURABLE_SOCKET"))
        _forks.ignore_stop_signals()
        faulthandler.enable(all_threads=False)
        hello = self._hello()
        _output.capture()
        # Imported objects last as long as the process, so the garbage collector need not scan them again.
        gc.freeze()
        with suppress(EOFError, ConnectionResetError):
            if role == "workflows":
                workflows = Workflows(channel, self._workflows, self._activities)
                with _ambient.wall_clock():
                    channel.greet(hello)
                    workflows.serve()
            Activities(channel, self._activities, self._hooks).serve(self._lifespans, hello)
        raise SystemExit

    def _hello(self) -> Frame:
        contracts = [*self._workflows.values(), *self._activities.values()]
        if not contracts:
            raise SystemExit("the app has no workflow or activity: import their modules before calling main")
        for contract in contracts:
            # A type that cannot be JSON is refused now, and not in the middle of a run.
            _ = contract._input, contract._result
        libraries = tuple(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib"))
        files = (vars(module).get("__file__") for module in list(sys.modules.values()) if inspect.ismodule(module))
        sources = {file for file in files if file and not file.startswith(libraries)}
        sources |= {inspect.unwrap(it.function).__code__.co_filename for it in self._workflows.values() if it.function}
        activities = [
            {"name": name, "options": it._options, "limit": it.limit and asdict(it.limit), "keyed": bool(it.limit_key)}
            for name, it in self._activities.items()
        ]
        types = {"workflows": sorted(self._workflows), "activities": sorted(activities, key=lambda it: str(it["name"]))}
        build = {"sources": sorted(sources), "packages": _packages()}
        return {**types, "schedules": self._schedules, **build}


def _packages() -> str:
    """Hashes the versions of Python and of the installed packages.

    A package's version is in the name of its metadata's folder, so no file is read.
    """
    names = set()
    for folder in sys.path:
        with suppress(OSError):
            names |= {name for name in os.listdir(folder or ".") if name.endswith((".dist-info", ".egg-info"))}
    return hashlib.sha256(" ".join([sys.version, *sorted(names)]).encode()).hexdigest()


Registered = TypeVar("Registered", Activity[Any, Any], Workflow[Any, Any])


def _register(known: dict[str, Registered], contract: Registered) -> Registered:
    if known.setdefault(contract.name, contract) is not contract:
        raise ValueError(f"{contract!r} is defined twice: give one another name, with name=")
    return contract


def _generator(hook: Hook) -> Hook:
    if not inspect.isgeneratorfunction(hook) and not inspect.isasyncgenfunction(hook):
        raise TypeError(f"the hook {hook!r} must yield once, and needs no other decorator")
    return hook
