"""A program's workflows and activities."""

import faulthandler
import gc
import hashlib
import inspect
import os
import sys
import sysconfig
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Concatenate, NoReturn, ParamSpec, Protocol, TypeVar, TypeVarTuple, Unpack, overload

from . import _ambient, _debugpy, _forks, _output
from ._activities import Activities, Hook
from ._attempt import Attempt
from ._channel import Channel, Frame
from ._context import Context
from ._contracts import Activity, Limit, Options, Startable, Workflow
from ._debugging import Debugging
from ._failure import MAX_ROW_BYTES, check_size
from ._starts import ScheduleOptions, schedule_order
from ._values import milliseconds
from ._workflows import Workflows

P = ParamSpec("P")
Ts = TypeVarTuple("Ts")
Out = TypeVar("Out")
Lifespan = TypeVar("Lifespan", bound=Callable[[], Iterator[None] | AsyncIterator[None]])
Around = TypeVar("Around", bound=Callable[[Attempt], Iterator[None] | AsyncIterator[None]])


class _ActivityDecorator(Protocol):
    @overload
    def __call__(
        self, function: Callable[Concatenate[Attempt, P], Coroutine[Any, Any, Out]], /
    ) -> Activity[P, Out]: ...
    @overload
    def __call__(self, function: Callable[Concatenate[Attempt, P], Out], /) -> Activity[P, Out]: ...


class _WorkflowDecorator(Protocol):
    def __call__(self, function: Callable[Concatenate[Context, P], Awaitable[Out]], /) -> Workflow[P, Out]: ...


class App:
    """Holds workflows and activities. Call `main` from the program that `--app` runs."""

    def __init__(self) -> None:
        self._workflows: dict[str, Workflow[Any, Any]] = {}
        self._activities: dict[str, Activity[Any, Any]] = {}
        self._schedules: list[Frame] = []
        self._lifespans: list[Hook] = []
        self._hooks: list[Hook] = []
        # These register activities that are known only once the app has been imported, such as an agent's tools.
        self._registrars: list[Callable[[], object]] = []
        # These give the activities that run their own code in a test, as do those of an agent whose model is a fake.
        self._stand_ins: list[Callable[[], list[Activity[[Any], Any]]]] = []

    @overload
    def workflow(self, function: Callable[Concatenate[Context, P], Awaitable[Out]], /) -> Workflow[P, Out]: ...
    @overload
    def workflow(self, /, *, name: str | None = None) -> _WorkflowDecorator: ...
    def workflow(self, function: Any = None, /, *, name: str | None = None) -> Any:
        """Registers an `async def` that takes a `Context` and any arguments as a workflow. Runs store its name."""

        def add(function: Any) -> Workflow[Any, Any]:
            if not inspect.iscoroutinefunction(function):
                raise TypeError(f"a workflow is an async def, and {function!r} is not: to name one, pass name=")
            workflow: Workflow[Any, Any] = Workflow(name or function.__name__, Any, Any)
            workflow._bind(self, function, "a Context")
            return _register(self._workflows, workflow)

        return add if function is None else add(function)

    @overload
    def activity(
        self, function: Callable[Concatenate[Attempt, P], Coroutine[Any, Any, Out]], /
    ) -> Activity[P, Out]: ...
    @overload
    def activity(self, function: Callable[Concatenate[Attempt, P], Out], /) -> Activity[P, Out]: ...
    @overload
    def activity(
        self,
        /,
        *,
        name: str | None = None,
        limit: Limit | None = None,
        limit_key: Callable[..., object] | None = None,
        requires: str | Iterable[str] = (),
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
        limit_key: Callable[..., object] | None = None,
        requires: str | Iterable[str] = (),
        fatal: tuple[type[Exception], ...] = (),
        **options: Unpack[Options],
    ) -> Any:
        """Registers a `def` or an `async def` that takes an `Attempt` and any arguments as an activity.

        A workflow can call it, and a client can start it by itself, as a job. It can run more than once, and is retried
        after any exception but a `Failure` or one of `fatal`. `limit_key` takes the same arguments. Only a worker that
        has all the tags in `requires` attempts it.
        """
        tags = (requires,) if isinstance(requires, str) else tuple(requires)
        if not all(isinstance(it, str) and it and "," not in it for it in tags):
            raise ValueError(f'requires takes a tag or a list of tags, such as ["gpu", "eu"], and not {requires!r}')

        def add(function: Any) -> Activity[Any, Any]:
            if not callable(function):
                raise TypeError(f"an activity is a function, and {function!r} is not: to name one, pass name=")
            if not isinstance(fatal, tuple) or not isinstance(limit, Limit | None):
                raise TypeError("fatal is a tuple of exception classes, and limit is a Limit")
            activity: Activity[Any, Any] = Activity(name or function.__name__, Any, Any, **options)
            activity._bind(self, function, "an Attempt")
            if limit_key:
                activity._parameters.check_relay(limit_key, "limit_key")
            activity.limit, activity.limit_key, activity.fatal = limit, limit_key, fatal
            activity.requires = tags
            return _register(self._activities, activity)

        return add if function is None else add(function)

    def schedule(
        self, name: str, workflow: Startable[*Ts, Any], *arguments: *Ts, **options: Unpack[ScheduleOptions]
    ) -> None:
        """Starts a run of a workflow or an activity at each tick of `cron`, or at the interval `every`."""
        order = schedule_order(workflow, arguments, options)
        check_size(order.packed, f"input of the schedule {name!r}", MAX_ROW_BYTES, "pass the id of the data instead")
        if "every" in order.fields:
            order.fields["every_ms"] = milliseconds(order.fields.pop("every"))
        what = {"workflow": order.target.name, "is_job": order.is_job, "input": order.packed}
        self._schedules.append({"name": name, **what, **order.fields})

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
        if role is None and _debugpy.is_attached():
            raise SystemExit(_debugpy.run_dev())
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
                debugging = Debugging(channel.send)
                with _ambient.wall_clock():
                    debugging.welcome(channel.greet(hello))
                    workflows.serve(debugging.prepare)
            Activities(channel, self._activities, self._hooks).serve(self._lifespans, hello)
        raise SystemExit

    def _hello(self) -> Frame:
        for register in self._registrars:
            register()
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
            | {"requires": it.requires}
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
