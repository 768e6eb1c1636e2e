"""The names and types of workflows, activities, signals, updates and queries. A caller needs only these."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypedDict, TypeVar, Unpack, get_type_hints

from ._codec import Codec
from ._values import Duration, milliseconds

if TYPE_CHECKING:
    from typing_extensions import TypeForm

    from ._app import App

In = TypeVar("In")
Out = TypeVar("Out")

ParentClose = Literal["cancel", "terminate", "abandon"]


@dataclass(frozen=True)
class Limit:
    """Bounds the attempts of the activities that share it, across all workers. A rate is such as "5/s" or "100/min"."""

    name: str
    concurrency: int | None = None
    rate: str | None = None
    concurrency_per_key: int | None = None
    rate_per_key: str | None = None


class Options(TypedDict, total=False):
    """How an activity is attempted. By default there are 20 attempts, a second apart and doubling up to an hour."""

    attempts: int
    backoff: Duration
    max_backoff: Duration
    retry_for: Duration
    attempt_timeout: Duration
    heartbeat_timeout: Duration
    deadline: Duration
    at_most_once: bool
    no_overlap: bool
    stall_when_exhausted: bool


_DURATIONS = ("backoff", "max_backoff", "retry_for", "attempt_timeout", "heartbeat_timeout", "deadline")


class _Contract(Generic[In, Out]):
    function: Callable[..., Any] | None = None
    app: App | None = None

    def __init__(self, name: str, input: TypeForm[In], result: TypeForm[Out]) -> None:
        self.name = name
        self._types: tuple[Any, Any] = (input, result)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    @cached_property
    def _input(self) -> Codec[In]:
        return self._codec(0)

    @cached_property
    def _result(self) -> Codec[Out]:
        return self._codec(1)

    def _codec(self, place: int) -> Codec[Any]:
        try:
            return Codec((self._declared() if self.function else self._types)[place])
        except Exception as error:
            why = str(error).partition(". ")[0]
            remedy = "declare a type that pydantic can convert, or give it a converter, at the top of a module"
            raise TypeError(
                f"the {('input', 'result')[place]} of {self!r} cannot be converted: {why}: {remedy}"
            ) from None

    def _bind(self, app: App, function: Callable[..., Any], first: str) -> None:
        """Attaches the function. Its annotations are read later, when the classes that they name are defined."""
        parameters = list(inspect.signature(function).parameters.values())
        if not 1 <= len(parameters) <= 2 or any(it.kind > it.POSITIONAL_OR_KEYWORD for it in parameters):
            raise TypeError(f"{self!r} must take {first} and at most one input: put several values in a dataclass")
        name, declared = parameters[0].name, parameters[0].annotation
        if declared is inspect.Parameter.empty:
            is_right = len(parameters) == 2 or name.startswith(("_", "attempt", "cx", "ctx", "context"))
        else:
            is_right = first.rpartition(" ")[2] in str(declared)
        if not is_right:
            raise TypeError(f"{self!r} must take {first} before its input: add that, and annotate it")
        self.app, self.function, self.__doc__ = app, function, function.__doc__
        self._parameter = parameters[1].name if len(parameters) == 2 else None

    def _declared(self) -> tuple[Any, Any]:
        hints = get_type_hints(self.function, include_extras=True)
        return hints.get(self._parameter, Any) if self._parameter else Any, hints.get("return", Any)

    def _invoke(self, first: object, input: In) -> Any:
        assert self.function
        return self.function(first, input) if self._parameter else self.function(first)


class Activity(_Contract[In, Out]):
    """An activity. `App.activity` makes one from a function. Make one yourself to call another program's activity."""

    limit: Limit | None = None
    limit_key: Callable[[In], object] | None = None
    fatal: tuple[type[Exception], ...] = ()

    def __init__(self, name: str, input: TypeForm[In], result: TypeForm[Out], **options: Unpack[Options]) -> None:
        super().__init__(name, input, result)
        self._options = self._read(options)

    def with_options(self, **options: Unpack[Options]) -> Self:
        """Returns a copy of the activity with these options changed."""
        other = copy.copy(self)
        other._options = self._options | self._read(options)
        return other

    def __call__(self, attempt: Any, *input: In) -> Any:
        """Calls the function itself, as from a test or another activity."""
        if self.function is None or not hasattr(attempt, "idempotency_key"):
            raise TypeError(f"{self!r} needs an Attempt: in a workflow, write await cx.call({self.name}, ...)")
        return self.function(attempt, *input)

    def _read(self, options: Options) -> dict[str, Any]:
        read: dict[str, Any] = {}
        given: dict[str, Any] = dict(options)
        for name, value in given.items():
            if name not in Options.__annotations__:
                raise TypeError(f"{self!r} has no option {name!r}: it has {', '.join(Options.__annotations__)}")
            if name in _DURATIONS:
                if isinstance(value, str) or milliseconds(value) == 0:
                    raise ValueError(f"the {name} of {self!r} must be a timedelta or a number of seconds, above 0")
                name, value = f"{name}_ms", milliseconds(value)
            elif name == "attempts" and not (isinstance(value, int) and 0 < value < 2**32):
                raise ValueError(f"the attempts of {self!r} must be a whole number from 1")
            read[name] = value if name == "attempts" or name.endswith("_ms") else bool(value)
        if read.get("at_most_once") and (read.get("attempts", 1) > 1 or "retry_for_ms" in read):
            raise ValueError(f"at_most_once allows {self!r} one attempt: remove it, or attempts and retry_for")
        return read


class Workflow(_Contract[In, Out]):
    """A workflow. `App.workflow` makes one from a function. Make one yourself to start another program's workflow."""

    def __call__(self, cx: Any, *input: In) -> Awaitable[Out]:
        """Calls the function itself, as a part of another workflow."""
        if self.function is None or not hasattr(cx, "continue_as_new"):
            raise TypeError(f"{self!r} needs a Context: use client.start({self.name}, ...), or cx.child")
        called: Awaitable[Out] = self.function(cx, *input)
        return called


class Signal(_Contract[In, None]):
    """A message to a run."""

    def __init__(self, name: str, payload: TypeForm[In]) -> None:
        super().__init__(name, payload, None)


class Update(_Contract[In, Out]):
    """A signal whose sender waits for an answer."""


class Query(_Contract[In, Out]):
    """A question that changes nothing, and can be asked even after the run has ended."""


def require(given: object, kind: type, by: str) -> None:
    if not isinstance(given, kind):
        name = kind.__name__
        remedy = f"make one with {name}(name, ...)" + f", or with @app.{name.lower()}" * (kind in (Activity, Workflow))
        if by == "call" and isinstance(given, Workflow):
            remedy = "use cx.child for a workflow"
        raise TypeError(f"{by} takes the {name} itself, and not {given!r}: {remedy}")
