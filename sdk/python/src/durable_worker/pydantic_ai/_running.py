"""The attempt that runs a tool. Each call of another agent's tool inside that step has a key of its own."""

import copy
import json
from contextvars import ContextVar
from dataclasses import dataclass, field
from uuid import UUID, uuid5

from pydantic_ai._run_context import get_current_run_context
from pydantic_ai.durable_exec import DurableRunContext

from .._attempt import Attempt


@dataclass
class Running:
    attempt: Attempt
    has_streamed: bool = False
    inner_calls: dict[str, list[object]] = field(default_factory=dict)
    """The calls that other agents have made in this attempt, grouped by what they ask for."""

    @property
    def number(self) -> int:
        return int(self.attempt._step[1])


running: ContextVar[Running] = ContextVar("running")


def current_attempt() -> Attempt:
    """Returns the attempt that runs this tool, for its `idempotency_key`, its `heartbeat` and the rest."""
    if not (step := running.get(None)):
        raise RuntimeError("there is no attempt here: call current_attempt in a tool, of an agent that a workflow runs")
    ctx = get_current_run_context()
    if not ctx or isinstance(ctx, DurableRunContext) or not (call := ctx._tool_call):
        return step.attempt
    # The next attempt asks the inner model again, and gets other ids, so the key depends only on what is asked for.
    asked = json.dumps([ctx.agent and ctx.agent.name, call.tool_name, call.args_as_dict()], sort_keys=True, default=str)
    equals = step.inner_calls.setdefault(asked, [])
    if (this := (ctx.run_id, ctx.run_step, call.tool_call_id)) not in equals:
        equals.append(this)
    inner = copy.copy(step.attempt)
    inner.idempotency_key = str(uuid5(UUID(inner.idempotency_key), f"{equals.index(this)} {asked}"))
    return inner
