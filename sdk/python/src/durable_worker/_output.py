"""Sends what a run prints or logs to the engine, which keeps it with the run."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import get_ident
from typing import Any

from . import _background

_PIECE = 8 * 1024


class Lines:
    """Gathers pieces into whole lines. Each thread has its own, since `print` writes a line in several pieces."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send, self._is_muted = send, False
        self._rests: dict[int, str] = {}

    @contextmanager
    def muted(self) -> Iterator[None]:
        self._is_muted = True
        try:
            yield
        finally:
            self._is_muted = False

    def write(self, text: str) -> None:
        if self._is_muted:
            return
        whole, _, rest = (self._rests.pop(get_ident(), "") + text).rpartition("\n")
        self._send_pieces(whole)
        if len(rest) > _PIECE:
            self._send_pieces(rest)
        elif rest:
            self._rests[get_ident()] = rest

    def flush(self) -> None:
        if self._rests:
            for thread in list(self._rests):
                self._send_pieces(self._rests.pop(thread, ""))

    def _send_pieces(self, text: str) -> None:
        for start in range(0, len(text), _PIECE):
            self._send(text[start : start + _PIECE])


class Background(_background.Background):
    """An attempt's background work, with its lines. A thread inherits no context variable, but is known to be this."""

    def __init__(self, lines: Lines) -> None:
        super().__init__()
        self.lines = lines


class _Delivery:
    """What a log record's handlers have done with it so far."""

    text: str | None = None
    is_printed = False


current: ContextVar[Lines | None] = ContextVar("durable_output", default=None)
_delivery: ContextVar[_Delivery | None] = ContextVar("durable_delivery", default=None)


def of_run() -> Lines | None:
    """Returns the lines of the workflow or the attempt for which this code runs."""
    return current.get() or getattr(_background.current(), "lines", None)


def capture() -> None:
    """Captures stdout and stderr. They stay the same objects, since logging handlers may hold them already."""
    _divert(sys.stdout)
    _divert(sys.stderr)
    _copy_records()
    # A fork sends no frames. The worker logs what it writes to the streams themselves.
    os.register_at_fork(after_in_child=lambda: current.set(None))


def _divert(stream: Any) -> None:
    original = stream.write

    def write(text: str) -> int:
        if (lines := of_run()) is None:
            original(text)
            stream.flush()
        else:
            lines.write(text)
            if delivery := _delivery.get():
                delivery.is_printed = True
        return len(text)

    stream.flush()
    stream.write = write


def _copy_records() -> None:
    """Copies each record that is logged and not printed, as one that goes only to a file is.

    The copy is the text of the record's first handler, so the app's levels, filters and redactions all apply to it.
    """
    call_handlers, format = logging.Logger.callHandlers, logging.Handler.format

    def deliver(logger: logging.Logger, record: logging.LogRecord) -> None:
        if (lines := of_run()) is None:
            return call_handlers(logger, record)
        token = _delivery.set(delivery := _Delivery())
        try:
            call_handlers(logger, record)
        finally:
            _delivery.reset(token)
        if delivery.text is not None and not delivery.is_printed:
            lines.write(f"{delivery.text}\n")

    def format_and_keep(handler: logging.Handler, record: logging.LogRecord) -> str:
        text = format(handler, record)
        if (delivery := _delivery.get()) and delivery.text is None:
            delivery.text = text
        return text

    type.__setattr__(logging.Logger, "callHandlers", deliver)
    type.__setattr__(logging.Handler, "format", format_and_keep)
