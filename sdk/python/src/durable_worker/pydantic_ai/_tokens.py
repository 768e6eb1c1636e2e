"""Adds a model's text to the run's stream, and takes back text that the agent does not use."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from contextvars import ContextVar
from itertools import takewhile
from typing import Any

from pydantic_ai import (
    AgentStreamEvent,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    RetryFeedbackPart,
    RetryPromptPart,
    RunContext,
    TextPart,
    TextPartDelta,
)
from pydantic_ai.agent import EventStreamHandler
from pydantic_ai.durable_exec import ModelRequestParams

from .._context import Context
from ._running import Running, running

# An item holds 64 KiB of JSON, in which a character takes at most 6 bytes.
_ITEM_CHARACTERS = 10_000


def rejected(step: int) -> dict[str, object]:
    """Returns the item that tells readers to discard a step's text."""
    return {"type": "rejected", "step": step}


class Shown:
    """What the workflow knows of the text that one run of an agent has streamed."""

    def __init__(self, cx: Context) -> None:
        self._cx, self._turn, self._step = cx, 0, 0
        self._last: ModelResponse | None = None

    def before(self, request: ModelRequestParams) -> None:
        """Takes back the last text if this request asks for it again, as after a validator's or a hook's refusal."""
        ctx = request.run_context
        # A request that ends with a response has the model go on with it.
        is_repeat = ctx.run_step == self._turn and not isinstance(request.messages[-1], ModelResponse)
        # The request's own messages have the feedback as a user's prompt, so this reads the run's history.
        since = takewhile(lambda it: not isinstance(it, ModelResponse), reversed(ctx.messages))
        if is_repeat or any(_refuses_text(part) for it in since for part in it.parts):
            self._reject()
        self._last, self._turn = None, ctx.run_step

    def after(self, response: ModelResponse, step: int) -> None:
        """Notes which step has streamed the text. With 0, none has, since a person gave it, so the workflow does."""
        self._last, self._step, text = response, step, response.text or ""
        for start in () if step else range(0, len(text), _ITEM_CHARACTERS):
            self._cx.stream(text[start : start + _ITEM_CHARACTERS])

    def fail(self) -> None:
        """Takes back the last text if it was meant as the answer."""
        if self._last and not self._last.tool_calls:
            self._reject()

    def _reject(self) -> None:
        if self._last and self._last.text:
            self._cx.stream(rejected(self._step))


shown: ContextVar[Shown | None] = ContextVar("shown", default=None)


def _refuses_text(part: object) -> bool:
    return isinstance(part, RetryFeedbackPart) or (isinstance(part, RetryPromptPart) and part.tool_name is None)


class _Publisher:
    """Sends an attempt's text. Text that comes while an item is being sent joins the next item."""

    def __init__(self, step: Running) -> None:
        self._step, self._attempt, self._unsent = step, step.attempt, ""
        self.sending: asyncio.Task[None] | None = None

    async def watch(self, events: AsyncIterable[AgentStreamEvent]) -> AsyncIterator[AgentStreamEvent]:
        async for event in events:
            self._attempt.heartbeat()
            match event:
                case (
                    PartStartEvent(part=TextPart(content=text))
                    | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
                ):
                    self._add(text)
            yield event

    def _add(self, text: str) -> None:
        self._unsent += text
        if self.sending and self.sending.done():
            self.sending = self.sending.result()
        self.sending = self.sending or asyncio.create_task(self._send())

    async def _send(self) -> None:
        while item := self._unsent[:_ITEM_CHARACTERS]:
            self._unsent = self._unsent[_ITEM_CHARACTERS:]
            self._step.has_streamed = True
            await self._attempt.astream(item)


async def publish(
    handler: EventStreamHandler[Any] | None, ctx: RunContext[Any], events: AsyncIterable[AgentStreamEvent]
) -> None:
    """Reads a model's events, and passes them on to the agent's own handler."""
    publisher = _Publisher(running.get())
    watched = publisher.watch(events)
    try:
        if (attempt := running.get().attempt).number + attempt.interruptions > 1:
            # Readers get `restart` with an attempt's first item, and this attempt may have no text.
            await attempt.astream("")
        if handler:
            await handler(ctx, watched)
        async for _ in watched:
            pass
        if publisher.sending:
            await publisher.sending
    finally:
        if publisher.sending and publisher.sending.cancel():
            await asyncio.wait([publisher.sending])
