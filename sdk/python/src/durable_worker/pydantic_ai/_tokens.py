"""Adds a model's text to the run's stream. Text that comes while an item is being sent joins the next item."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

from pydantic_ai import AgentStreamEvent, PartDeltaEvent, PartStartEvent, RunContext, TextPart, TextPartDelta
from pydantic_ai.agent import EventStreamHandler

from .._attempt import Attempt
from ._operations import current_attempt

# An item holds 64 KiB of JSON, in which a character takes at most 6 bytes.
_ITEM_CHARACTERS = 10_000


class _Publisher:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt, self._unsent = attempt, ""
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
            await self._attempt.astream(item)


async def publish(
    handler: EventStreamHandler[Any] | None, ctx: RunContext[Any], events: AsyncIterable[AgentStreamEvent]
) -> None:
    """Reads a model's events, and passes them on to the agent's own handler."""
    publisher = _Publisher(current_attempt())
    watched = publisher.watch(events)
    try:
        if handler:
            await handler(ctx, watched)
        async for _ in watched:
            pass
        if publisher.sending:
            await publisher.sending
    finally:
        if publisher.sending and publisher.sending.cancel():
            await asyncio.wait([publisher.sending])
