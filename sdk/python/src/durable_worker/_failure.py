"""Failures, and how an exception keeps its class, fields, cause and stack on its way through a journal."""

import json
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast, get_type_hints

from ._codec import FORMAT, SEPARATOR, Codec, codec
from ._codec.compare import family
from ._codec.shape import is_json
from ._values import Duration

T = TypeVar("T")

MAX_VALUE_BYTES = 32 * 1024 * 1024
MAX_ROW_BYTES = 4 * 1024 * 1024
"""The limit of a value that is kept outside the journal, such as a checkpoint or a row of the inbox."""
_TEXT = 8000
_FIELD = 2000
_ALL_FIELDS = 16_000
_CAUSES = 3
_OS_FIELDS = ("errno", "strerror", "filename")
_PACKAGE = str(Path(__file__).parent)


class Failure(Exception):
    """Why a step or a run did not produce a result.

    Raised in an activity, it fails the step with no further attempt. Raised in a workflow, it fails the run, and sagas
    undo. Subclass it for your own failures: a subclass's `kind` is its name.
    """

    kind: str = "error"
    details: Any = None
    """Any JSON, for callers in other languages."""
    retryable: bool = False
    """Whether another attempt could have succeeded."""
    stack: str | None = None
    """The stack at which the failure was first raised, if that was in another process."""
    _received: dict[str, Any] | None = None

    def __init__(self, message: str = "", *, kind: str | None = None, details: object = None) -> None:
        self.args = (message,)
        self.kind, self.details = kind or self.kind, details

    def __init_subclass__(cls) -> None:
        cls.kind = vars(cls).get("kind", cls.__name__)

    def __str__(self) -> str:
        return BaseException.__str__(self) if self._received is None else str(self._received["message"])


class RetryAfter(Failure):
    """Retries the activity after `delay`, which is at least a second, without spending an attempt.

    Retries go on until `retry_for` has passed, or else for 24 hours. With `attempts=1` or `at_most_once`, the activity
    fails instead.
    """

    kind = "error"
    retryable = True

    def __init__(self, delay: Duration, message: str = "it asked to be tried again later") -> None:
        super().__init__(message)
        self.delay = delay


class TimedOut(Failure, TimeoutError):
    """Raised when `Context.timeout` gives up waiting."""

    kind = "timeout"


class Stall(Failure):
    """A mistake in an activity's code. It stalls the run, since a failure would make a saga undo its steps."""

    kind = "error"


class Mismatch(Stall):
    """Raised when a value does not match the type that the code declares for it."""

    kind = "payload"

    def __init__(self, error: Exception) -> None:
        super().__init__(f"{error}: mend the code, and run durable retry")


def is_cancel(failure: Failure) -> bool:
    return failure.kind in ("cancelled", "deadline")


def as_failure(error: BaseException) -> Failure | None:
    """Returns the failure that an error stands for, or None for a bug. A TaskGroup raises failures as a group."""
    if isinstance(error, BaseExceptionGroup):
        failures = [as_failure(member) for member in error.exceptions]
        return None if None in failures else failures[0]
    return error if isinstance(error, Failure) else None


def pack(converter: Codec[T], value: T, what: str, format: int = FORMAT, limit: int = MAX_VALUE_BYTES) -> str:
    return check_size(converter.encode(value, what, format), what, limit)


def check_size(
    text: str, what: str, limit: int = MAX_VALUE_BYTES, remedy: str = "store it as a blob, and pass the reference"
) -> str:
    """Refuses a value whose JSON or whose hints have more bytes than the limit."""
    # A character has at most four bytes, so most values need not be measured.
    if len(text) * 4 > limit and any(len(part.encode(errors="replace")) > limit for part in text.split(SEPARATOR)):
        raise Failure(f"the {what} is over the limit of {limit >> 20} MiB: {remedy}", kind="payload")
    return text


def show(value: object, what: str) -> str:
    """Encodes a value that is only displayed, such as progress. It gets no hints, as in format 1."""
    return pack(codec(Any), value, what, format=1)


def unpack(converter: Codec[T], text: str, what: str, format: int = FORMAT) -> T:
    try:
        return converter.decode(text, what, format)
    except ValueError as error:
        raise Failure(str(error), kind="payload") from None


def dump(error: BaseException, *, retryable: bool = False) -> str:
    """Encodes an exception, and never raises. If its own code raises, only its class and message are kept."""
    try:
        return json.dumps(_describe(error, retryable, _CAUSES), ensure_ascii=False, allow_nan=False)
    except BaseException:
        described = {"kind": type(error).__name__, "message": _message(error), "details": None, "retryable": retryable}
        return json.dumps(described | {"origin": {"classes": _classes(error)}}, ensure_ascii=False)


def _describe(error: BaseException, retryable: bool, causes: int) -> dict[str, Any]:
    kind, details = type(error).__name__, None
    if isinstance(error, Failure):
        if error._received is not None:
            return error._received
        # A subclass may use these names for fields of its own, of any type.
        kind = error.kind[:_FIELD] if isinstance(error.kind, str) else kind
        details, retryable = _plain(error.details, MAX_ROW_BYTES // 2), bool(error.retryable)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(_PACKAGE)]
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    if isinstance(error, BaseExceptionGroup):
        cause = next((member for member in error.exceptions if as_failure(member) is None), cause)
    origin = {
        "classes": _classes(error),
        **_fields(error, _ALL_FIELDS if causes == _CAUSES else _FIELD),
        "stack": "".join(traceback.format_list(frames))[-_TEXT:],
        "cause": _describe(cause, False, causes - 1) if cause and causes else None,
    }
    return {"kind": kind, "message": _message(error), "details": details, "retryable": retryable, "origin": origin}


def _classes(error: BaseException) -> list[str]:
    return [_name(cls) for cls in type(error).__mro__ if cls not in Failure.__mro__]


def _message(error: BaseException) -> str:
    try:
        if isinstance(error, BaseExceptionGroup):
            return "; ".join(f"{type(member).__name__}: {_message(member)}" for member in error.exceptions)[:_TEXT]
        return str(error)[:_TEXT]
    except BaseException:
        return "its message cannot be printed"


def _fields(error: BaseException, room: int) -> dict[str, Any]:
    """Returns the exception's fields that can be restored exactly, their hints, and the names of the rest."""
    fields, hints, lost, types = {}, {}, [], _field_types(cast(Any, type(error)))
    held = {name: getattr(error, name) for name in _OS_FIELDS} if isinstance(error, OSError) else {}
    held |= {name: it for name, it in vars(error).items() if not name.startswith("_") and name not in vars(Failure)}
    if error.args != (_message(error),):
        held["args"] = error.args
    if isinstance(error, Failure) and not is_json(error.details):
        held["details"] = error.details
    # Declared fields go first, so that they are the last to be left out for lack of room.
    for name in sorted(held, key=lambda it: it not in types):
        text = _encode_field(held[name], types.get(name, Any))
        if text is None or len(text) > (room if name in types else min(room, _FIELD)):
            lost.append(name)
            continue
        room -= len(text)
        value, _, hint = text.partition(SEPARATOR)
        if name in ("args", "details"):
            hints[name] = text
        else:
            fields[name] = json.loads(value)
            hints |= {name: SEPARATOR + hint} if hint else {}
    return {"by": "python", "fields": fields, "hints": hints, "lost": lost}


def _encode_field(value: object, kind: Any) -> str | None:
    with suppress(Exception):
        return None if isinstance(value, Iterator) else codec(kind).encode(value, "field")
    return None if kind is Any else _encode_field(value, Any)


def _plain(value: object, most: int) -> Any:
    """Converts a value to plain JSON data. A value that is large, or is not data, becomes null."""
    with suppress(Exception):
        if not isinstance(value, Iterator) and len(text := show(value, "field")) <= most:
            return json.loads(text)
    return None


def load(described: dict[str, Any]) -> Failure:
    """Rebuilds an exception, as an instance of both its own class and `Failure`."""
    origin = described.get("origin") or {}
    ours = origin if origin.get("by") == "python" else {}
    made = (_instance(name, ours) for name in origin.get("classes", ()))
    failure = next(filter(None, made), None) or Failure()
    types, hints = _field_types(cast(Any, type(failure))), ours.get("hints", {})
    for name, value in (origin.get("fields") or {}).items():
        if name in types or name in hints:
            value = _decode_field(json.dumps(value) + hints.get(name, ""), types.get(name, Any), value)
        with suppress(AttributeError):
            object.__setattr__(failure, name, value)
    known = {name: described.get(name) for name in ("kind", "details", "retryable")}
    if "details" in hints:
        known["details"] = _decode_field(hints["details"], Any, known["details"])
    vars(failure).update(known, stack=origin.get("stack"), _received=described)
    if failure.stack:
        vars(failure)["__notes__"] = [f"It was first raised at:\n{failure.stack.rstrip()}"]
    arguments = (described["message"],)
    object.__setattr__(failure, "args", _decode_field(hints["args"], Any, arguments) if "args" in hints else arguments)
    object.__setattr__(failure, "__cause__", load(origin["cause"]) if origin.get("cause") else None)
    return failure


def _decode_field(text: str, kind: Any, otherwise: Any) -> Any:
    with suppress(Exception):
        return codec(kind).decode(text, "field", format=1)
    return otherwise


def _main_name() -> str:
    """Returns the module name that the main file has when a client imports it."""
    main = sys.modules["__main__"]
    return getattr(main.__spec__, "name", None) or Path(getattr(main, "__file__", "")).stem


def _name(cls: type) -> str:
    return f"{_main_name() if cls.__module__ == '__main__' else cls.__module__}:{cls.__qualname__}"


def _instance(name: str, origin: dict[str, Any]) -> Failure | None:
    """Makes a bare instance of the named exception class. A name from a journal is never imported or called."""
    module, _, path = name.partition(":")
    found: Any = sys.modules.get("__main__" if module == _main_name() else module)
    for part in path.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    if found is None and origin:
        # A deploy may have moved the class, and a failure's kind does not depend on its module.
        moved = {cls for cls in family(Failure) if cls.__qualname__ == path and "_is_made" not in vars(cls)}
        found = moved.pop() if len(moved) == 1 else None
    # A coroutine cannot raise StopIteration or StopAsyncIteration.
    if isinstance(found, type) and issubclass(found, Exception) and found not in (StopIteration, StopAsyncIteration):
        with suppress(TypeError):
            hidden = tuple(it for it in origin.get("lost", ()) if _has_default(found, it))
            cls = _as_failure_class(cast(Any, found), hidden)
            return cls.__new__(cls)
    return None


def _has_default(cls: type, name: str) -> bool:
    return hasattr(cls, name) and not hasattr(Failure, name)


@lru_cache(maxsize=1024)
def _as_failure_class(cls: type[Exception], lost: tuple[str, ...]) -> type[Failure]:
    """Returns a class that is both `cls` and a `Failure`.

    Reading a lost field raises, rather than giving the default that the class has for it.
    """
    if issubclass(cls, Failure) and not lost:
        return cls
    body = {"__module__": cls.__module__, "__new__": _native_new(cls), "_is_made": True}
    body |= {name: property(partial(_refuse_lost, name)) for name in lost}
    return type(cls.__name__, (cls,) if issubclass(cls, Failure) else (Failure, cls), body)


def _refuse_lost(name: str, failure: Failure) -> NoReturn:
    raise AttributeError(f"the {name} of {failure.kind} was too large or was not data: annotate it, or keep it small")


def _native_new(cls: type[Exception]) -> Any:
    return next(base for base in cls.__mro__ if base.__module__ == "builtins").__new__


@lru_cache(maxsize=1024)
def _field_types(cls: type[Failure]) -> dict[str, Any]:
    with suppress(Exception):
        return {name: it for name, it in get_type_hints(cls, include_extras=True).items() if name not in vars(Failure)}
    return {}
