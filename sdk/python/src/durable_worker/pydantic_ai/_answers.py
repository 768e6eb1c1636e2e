"""Waits for people and other systems, through signals."""

import hashlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from pydantic import JsonValue, StrictBool
from pydantic_ai import DeferredToolRequests, DeferredToolResults, ToolCallPart, ToolReturn
from pydantic_ai.durable_exec import ExternalEventError, ExternalEventWaiter
from pydantic_ai.exceptions import ToolFailed, UserError
from pydantic_ai.tools import ToolApproved, ToolDenied
from pydantic_core import to_json

from .._context import Context
from .._contracts import Signal
from .._failure import Failure, TimedOut
from .._values import Duration

_SILENCE = "Nobody answered in time."


async def answer_calls(cx: Context, requests: DeferredToolRequests, timeout: Duration | None) -> DeferredToolResults:
    """Waits for one signal for each call that needs an approval or a result."""

    async def answer(call: ToolCallPart, kind: str, payload: Any) -> Any:
        signal = Signal[Any](_signal_name(cx, call), payload)
        item = {"type": kind, "signal": signal.name, "id": call.tool_call_id, "tool": call.tool_name}
        try:
            cx.stream(item | {"args": call.args_as_dict(), "metadata": requests.metadata.get(call.tool_call_id)})
        except Failure:
            # An item holds 64 KiB. The arguments can still be read in the result of the model's step.
            cx.stream(item)
        try:
            return await _receive(cx, signal, timeout)
        finally:
            cx.allow_late(signal)
            cx.stream({"type": "closed", "signal": signal.name})

    async def approval(call: ToolCallPart) -> Any:
        with suppress(TimedOut):
            return await answer(call, "approval", StrictBool | ToolApproved | ToolDenied)
        return ToolDenied(_SILENCE)

    async def result(call: ToolCallPart) -> Any:
        with suppress(TimedOut):
            return ToolReturn(await answer(call, "deferred", Any))
        return ToolFailed(_SILENCE)

    answers = iter(await cx.all([*map(approval, requests.approvals), *map(result, requests.calls)]))
    approvals = {call.tool_call_id: next(answers) for call in requests.approvals}
    return requests.build_results(approvals=approvals, calls={it.tool_call_id: next(answers) for it in requests.calls})


def _signal_name(cx: Context, call: ToolCallPart) -> str:
    """Returns a name that no other call has.

    A run that goes back to a step gets its signals again, and a model may repeat a call with its id. The recorded UUID
    is new if the run has gone back to before the question.
    """
    identity = to_json([cx.uuid(), call.tool_name, call.args_as_dict()])
    return f"{call.tool_name[:32]}:{hashlib.sha256(identity).hexdigest()[:16]}"


async def _receive(cx: Context, signal: Signal[Any], timeout: Duration | None) -> Any:
    return await (cx.receive(signal) if timeout is None else cx.timeout(timeout, cx.receive(signal)))


class Waiter(ExternalEventWaiter):
    """Serves pydantic-ai's own waits, such as that of `HandleDeferredToolCalls`. The token is a signal's name."""

    def __init__(self, cx: Context) -> None:
        self._cx = cx

    async def wait(self, name: str, *, ask: Callable[[str], Awaitable[JsonValue]], timeout: timedelta | None) -> Any:
        # Only a capability's durable operation has an activity to run in.
        if not (dispatch := getattr(ask, "dispatch", None)):
            remedy = "give HandleDeferredToolCalls an id, or make ask a @durable_operation of a capability"
            raise UserError(f"the wait {name!r} would ask from the workflow, and so again on each replay: {remedy}")
        signal = Signal[Any](f"{name}:{self._cx.uuid()}", Any)
        if (answer := await dispatch(signal.name)) is not None:
            return answer
        try:
            return await _receive(self._cx, signal, timeout)
        except TimedOut:
            raise ExternalEventError(_SILENCE) from None
        finally:
            self._cx.allow_late(signal)
