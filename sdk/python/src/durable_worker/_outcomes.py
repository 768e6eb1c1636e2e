"""Builds the part of the `done` frame that describes an activity's result or exception."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from ._channel import Frame
from ._failure import Failure, Mismatch, RetryAfter, Stall, as_failure, dump, pack
from ._values import milliseconds


def succeeded(contract: Any, result: object, format: int) -> Frame:
    try:
        return {"value": pack(contract._result, result, f"result of {contract.name!r}", format)}
    except (TypeError, Failure) as error:
        raise Mismatch(error) from None


def failed(contract: Any, error: BaseException) -> Frame:
    """Describes an exception. It never raises, whatever the exception's code does, since the attempt has to end."""
    retryable = True
    with suppress(BaseException):
        fatal = getattr(contract, "fatal", ())
        error = _decisive(error, fatal)
        retryable = not _is_fatal(error, fatal)
    return {"failure": dump(error, retryable=retryable), "retry_after_ms": _delay(error), "stalls": _stalls(error)}


def _decisive(error: BaseException, fatal: tuple[type[Exception], ...]) -> BaseException:
    """Returns the member of a group that decides the outcome. A stall comes first, since it undoes nothing."""
    if not isinstance(error, BaseExceptionGroup):
        return error
    final = [member for member in _members(error) if _is_fatal(member, fatal)]
    return max(final, key=_stalls) if final else as_failure(error) or error


def _members(error: BaseException) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _members(member)
    else:
        yield error


def _is_fatal(error: BaseException, fatal: tuple[type[Exception], ...]) -> bool:
    return not error.retryable if isinstance(error, Failure) else isinstance(error, fatal)


def _stalls(error: BaseException) -> bool:
    return type(error) in (Stall, Mismatch)


def _delay(error: BaseException) -> int | None:
    """Returns the retry hint in milliseconds.

    A delay is often the text of a header. If it is not a number, the usual backoff applies.
    """
    with suppress(BaseException):
        if isinstance(error, RetryAfter):
            return milliseconds(error.delay if isinstance(error.delay, timedelta) else float(error.delay))
    return None
