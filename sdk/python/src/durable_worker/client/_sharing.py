"""Lets concurrent calls share a request. A call that gets None has to make a request of its own."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

Answers = list[str | None]

_MAX_CALLS = 64


@dataclass
class _Batch:
    texts: list[str] = field(default_factory=list)
    answers: Answers = field(default_factory=list)

    def add(self, text: str) -> int:
        self.texts.append(text)
        return len(self.texts) - 1

    def answer(self, place: int) -> str | None:
        return self.answers[place] if place < len(self.answers) else None


class Sharing:
    """For threads. One request is under way at a time, and the calls that are made meanwhile share the next."""

    def __init__(self, send: Callable[[list[str]], Answers]) -> None:
        self._send = send
        self._joining, self._sending = threading.Lock(), threading.Lock()
        self._next: tuple[_Batch, threading.Lock] | None = None

    def ask(self, text: str) -> str | None:
        with self._joining:
            if not self._next or len(self._next[0].texts) == _MAX_CALLS:
                self._next = _Batch(), threading.Lock()
                self._next[1].acquire()
            batch, pending = self._next
            place = batch.add(text)
        if place:
            with pending:
                return batch.answer(place)
        try:
            with self._sending:
                # The threads that the last answer has woken get a turn, in case they have another call to make.
                count = 0
                while count < (count := len(batch.texts)):
                    time.sleep(0)
                self._close(batch)
                batch.answers = self._send(batch.texts)
        finally:
            self._close(batch)
            pending.release()
        return batch.answer(place)

    def _close(self, batch: _Batch) -> None:
        with self._joining:
            if self._next and self._next[0] is batch:
                self._next = None


class AsyncSharing:
    """For tasks. The calls that are made in one turn of the event loop share a request."""

    def __init__(self, send: Callable[[list[str]], Awaitable[Answers]]) -> None:
        self._send = send
        self._next: tuple[_Batch, asyncio.Task[None]] | None = None

    async def ask(self, text: str) -> str | None:
        if not self._next or self._next[1].done() or len(self._next[0].texts) == _MAX_CALLS:
            self._next = (batch := _Batch()), asyncio.create_task(self._flush(batch))
        batch, flushing = self._next
        place = batch.add(text)
        await asyncio.shield(flushing)
        return batch.answer(place)

    async def _flush(self, batch: _Batch) -> None:
        # An eager task factory would otherwise run this before any call has joined.
        await asyncio.sleep(0)
        if self._next and self._next[0] is batch:
            self._next = None
        if len(batch.texts) > 1:
            batch.answers = await self._send(batch.texts)
