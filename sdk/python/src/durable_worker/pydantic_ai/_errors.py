"""Decides which of an agent's errors get another attempt, and lets the workflow catch each as pydantic-ai raised it."""

import json
from functools import lru_cache
from typing import Any, cast

from pydantic_ai import exceptions
from pydantic_ai.durable_exec import is_non_retryable, model_error_retry_after
from pydantic_ai.exceptions import FallbackExceptionGroup, ModelAPIError, ModelConnectionError, ModelHTTPError
from pydantic_ai.models import StreamedResponse

from .._attempt import Attempt
from .._codec.shape import is_json
from .._failure import Failure, RetryAfter, dump, load

_LONGEST_WAIT = 3600
_FINAL = (exceptions.ModelRequestRejectedError, exceptions.ModelQuotaExceededError, exceptions.ModelRequestTimeout)
_PASSING_STATUSES = (408, 409, 429)
_MOST_CUTS = 3


def check_finished(stream: StreamedResponse, attempt: Attempt) -> None:
    """Raises if a provider's stream has ended with no finish reason, since it may hold only half an answer."""
    # pydantic-ai makes up "stop" for OpenAI's chat protocol, and has no name for some reasons of other providers.
    has_reason = stream.finish_reason and getattr(stream, "_has_finish_reason", True)
    has_reason = (
        has_reason or stream.finish_reason == "content_filter" or "finish_reason" in (stream.provider_details or {})
    )
    # A model with no address, such as `TestModel`, has no connection to break.
    if has_reason or not stream.provider_url or stream.state == "suspended":
        return
    problem = "the model's stream ended with no finish reason, so its answer may be cut short"
    attempt.checkpoint(cuts := (attempt.last_checkpoint(int) or 0) + 1)
    if cuts >= _MOST_CUTS:
        raise Failure(f"{problem}, {cuts} times: if this server never sends one, give Durability stream=False")
    raise ModelConnectionError(stream.model_name, problem, phase="read")


def _is_final(error: BaseException) -> bool:
    if isinstance(error, FallbackExceptionGroup):
        return all(map(_is_final, error.exceptions))
    if is_non_retryable(error) or isinstance(error, _FINAL):
        return True
    if isinstance(error, ModelHTTPError):
        return 400 <= error.status_code < 500 and error.status_code not in _PASSING_STATUSES
    # The library's other exceptions, such as `ModelRetry`, are a hook's answer to the run.
    return type(error).__module__ == exceptions.__name__ and not isinstance(error, ModelAPIError)


def sent(error: Exception) -> Failure:
    """Returns the failure to raise from an attempt. It is stored as `error` would be, with more in its details."""
    described = _describe(error)
    delay = model_error_retry_after(error, maximum=_LONGEST_WAIT) if described["retryable"] else None
    failure = Failure() if delay is None else RetryAfter(delay)
    failure.retryable, failure._received = described["retryable"], described
    return failure


def _describe(error: BaseException) -> dict[str, Any]:
    described: dict[str, Any] = json.loads(dump(error, retryable=not _is_final(error)))
    # The library reads every field of a model's error, however large, and the marks that it puts on any error.
    prefix = "" if isinstance(error, ModelAPIError) else "_pydantic_ai_"
    details = {name: it for name, it in vars(error).items() if name.startswith(prefix) and is_json(it)}
    if isinstance(error, FallbackExceptionGroup):
        details["exceptions"] = list(map(_describe, error.exceptions))
    return described | {"details": {"pydantic_ai": details} if details else None}


def received(failure: Failure) -> Exception:
    """Returns the error to raise in the workflow for a step that has failed."""
    details = failure.details.get("pydantic_ai", {}) if isinstance(failure.details, dict) else {}
    if "exceptions" in details:
        members = [received(load(it)) for it in details["exceptions"]]
        return FallbackExceptionGroup("All models from FallbackModel failed", members)
    vars(failure).update(details)
    # The class of an HTTP error goes by the name of its category, such as `ModelRateLimitError`, and arrives as that.
    if "status_code" in details and isinstance(failure, ModelAPIError):
        add_base(failure, ModelHTTPError)
    return failure


def add_base(error: Exception, base: type[Exception]) -> None:
    """Makes an error an instance of `base` too. It stays the same object, with its traceback and its conversation."""
    if not isinstance(error, base):
        error.__class__ = _with_base(cast(Any, type(error)), cast(Any, base))


@lru_cache(maxsize=256)
def _with_base(cls: type[Exception], base: type[Exception]) -> type[Exception]:
    return type(cls.__name__, (cls, base), {"__module__": cls.__module__, "_is_made": True})
