"""Starting, signalling, scheduling and reading runs in the application's own transaction."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, TypeVarTuple, Unpack, overload

from ._awaiting import must_be_awaited, run_sync
from ._codec import split
from ._contracts import Runnable, Signal, Startable, Workflow
from ._failure import MAX_ROW_BYTES, check_size
from ._sql import Database, check_connection
from ._starts import (
    Order,
    ScheduleOptions,
    StartOptions,
    check_schedule_name,
    new_id,
    pack_signal,
    run_time_schedule,
    span,
    start_order,
)
from ._status import RunStatus, read_status
from ._values import NOTHING, Duration

Ts = TypeVarTuple("Ts")
In = TypeVar("In")
Out = TypeVar("Out")
T = TypeVar("T")


class _Rows:
    """Writes the inbox's rows, on a connection of either kind."""

    def __init__(self, connection: object) -> None:
        self._connection = connection

    async def start(
        self,
        target: object,
        arguments: Sequence[object],
        options: Mapping[str, Any],
        signal: tuple[Any, object, str | None] | None = None,
    ) -> str:
        order = start_order(target, arguments, options, signals=bool(signal))
        fields = order.fields
        run_id: str = fields.pop("id") if "id" in fields else new_id()
        if "labels" in fields:
            for text in (*fields["labels"], *fields["labels"].values()):
                _check(text)
            fields["labels"] = json.dumps(fields["labels"])
        fields |= {flag: 1 if fields.get(flag) else None for flag in ("reuse_id", "use_existing")}
        if signal:
            text, hints = pack_signal(signal[0], signal[1], "signal_with_start")
            fields.update(signal_name=signal[0].name, signal_payload=text, signal_hints=hints, signal_key=signal[2])
        await self.insert("signal_with_start" if signal else "start", run_id, **_columns(order, *order.texts()))
        return run_id

    async def signal(
        self, run_id: str, signal: Signal[Any], payload: object, key: str | None, wait_for: Duration | None
    ) -> None:
        text, hints = pack_signal(signal, payload, "signal")
        waits = None if wait_for is None else span(wait_for)
        await self.insert("signal", run_id, name=signal.name, payload=text, hints=hints, signal_key=key, wait_for=waits)

    async def schedule(
        self, name: str, target: object, arguments: Sequence[object], options: Mapping[str, Any]
    ) -> None:
        order = run_time_schedule(name, target, arguments, options)
        await self.insert("schedule", name, **_columns(order, *split(order.packed)))

    async def unschedule(self, name: str) -> None:
        check_schedule_name(name)
        await self.insert("unschedule", name)

    async def insert(self, action: str, run_id: str, **columns: object) -> None:
        row = {"action": action, "run_id": run_id} | {name: it for name, it in columns.items() if it is not None}
        # The inbox would reject such a row only after the commit.
        for text in (run_id, *(str(row[name]) for name in ("signal_key", "trace") if name in row)):
            _check(text)
        for name in row.keys() & {"payload", "hints", "signal_payload", "signal_hints"}:
            check_size(str(row[name]), "payload of a row in the inbox", MAX_ROW_BYTES, "use a Client, or pass a Blob")
        if row.get("priority", 0) not in range(-2, 3):
            raise ValueError("a priority is a whole number from -2 to 2")
        insert = f"INSERT INTO durable_inbox ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        await (await Database.of(self._connection)).insert_unseen(insert, list(row.values()))


def _columns(order: Order, payload: str, hints: str | None) -> dict[str, Any]:
    return {
        "activity" if order.is_job else "name": order.target.name,
        "payload": payload,
        "hints": hints,
    } | order.fields


def _check(text: str) -> None:
    if not isinstance(text, str) or not 0 < len(text.encode()) <= 200 or re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise ValueError(f"an id, a key or a label is a str of 1 to 200 bytes with no control character: {text!r:.80}")


class Inbox:
    """Acts on runs in the application's transaction. See `within`."""

    def __init__(self, connection: object) -> None:
        check_connection(connection, "within", is_async=False)
        self._connection, self._rows = connection, _Rows(connection)

    def start(self, workflow: Startable[*Ts, Any], *arguments: *Ts, **options: Unpack[StartOptions]) -> str:
        """Starts a workflow, or an activity as a job, when the transaction commits. Returns the run's id."""
        return run_sync(self._rows.start(workflow, arguments, options))

    def signal_with_start(
        self,
        workflow: Workflow[[In], Any] | Workflow[[], Any],
        input: In,
        signal: Signal[T],
        payload: T,
        *,
        key: str | None = None,
        **options: Unpack[StartOptions],
    ) -> str:
        """Signals the run that has the id, and starts it if there is none. Returns the id."""
        return run_sync(self._rows.start(workflow, [input], options, (signal, payload, key)))

    def signal(
        self,
        run_id: str,
        signal: Signal[In],
        payload: In = NOTHING,
        *,
        key: str | None = None,
        wait_for: Duration | None = None,
    ) -> None:
        """Sends a signal. A run gets one signal for each `key`.

        If the run has not started, the signal waits for it for `wait_for`, which is ten minutes by default.
        """
        run_sync(self._rows.signal(run_id, signal, payload, key, wait_for))

    def cancel(self, run_id: str) -> None:
        run_sync(self._rows.insert("cancel", run_id))

    def schedule(
        self, name: str, workflow: Startable[*Ts, Any], *arguments: *Ts, **options: Unpack[ScheduleOptions]
    ) -> None:
        """Makes or replaces a schedule of a workflow or an activity."""
        run_sync(self._rows.schedule(name, workflow, arguments, options))

    def unschedule(self, name: str) -> None:
        run_sync(self._rows.unschedule(name))

    @overload
    def status(self, run_id: str) -> RunStatus[Any] | None: ...
    @overload
    def status(self, run_id: str, workflow: Runnable[..., Out]) -> RunStatus[Out] | None: ...
    def status(self, run_id: str, workflow: Runnable[..., Any] | None = None) -> RunStatus[Any] | None:
        """Reads a run, or returns None if there is none yet. Its workflow or activity gives the result's type."""
        return run_sync(read_status(self._connection, run_id, workflow))


class AsyncInbox:
    """An `Inbox` whose methods are awaited. See `awithin`."""

    def __init__(self, connection: object) -> None:
        check_connection(connection, "within", is_async=True)
        self._connection, self._rows = connection, _Rows(connection)

    @must_be_awaited
    async def start(self, workflow: Startable[*Ts, Any], *arguments: *Ts, **options: Unpack[StartOptions]) -> str:
        return await self._rows.start(workflow, arguments, options)

    @must_be_awaited
    async def signal_with_start(
        self,
        workflow: Workflow[[In], Any] | Workflow[[], Any],
        input: In,
        signal: Signal[T],
        payload: T,
        *,
        key: str | None = None,
        **options: Unpack[StartOptions],
    ) -> str:
        return await self._rows.start(workflow, [input], options, (signal, payload, key))

    @must_be_awaited
    async def signal(
        self,
        run_id: str,
        signal: Signal[In],
        payload: In = NOTHING,
        *,
        key: str | None = None,
        wait_for: Duration | None = None,
    ) -> None:
        await self._rows.signal(run_id, signal, payload, key, wait_for)

    @must_be_awaited
    async def cancel(self, run_id: str) -> None:
        await self._rows.insert("cancel", run_id)

    @must_be_awaited
    async def schedule(
        self, name: str, workflow: Startable[*Ts, Any], *arguments: *Ts, **options: Unpack[ScheduleOptions]
    ) -> None:
        await self._rows.schedule(name, workflow, arguments, options)

    @must_be_awaited
    async def unschedule(self, name: str) -> None:
        await self._rows.unschedule(name)

    @overload
    async def status(self, run_id: str) -> RunStatus[Any] | None: ...
    @overload
    async def status(self, run_id: str, workflow: Runnable[..., Out]) -> RunStatus[Out] | None: ...
    @must_be_awaited
    async def status(self, run_id: str, workflow: Runnable[..., Any] | None = None) -> RunStatus[Any] | None:
        return await read_status(self._connection, run_id, workflow)


def within(connection: object) -> Inbox:
    """Starts, signals, cancels and schedules runs in this connection's transaction: if you roll back, nothing happens.

    It takes a DB-API connection, SQLAlchemy's Session or Connection, or Django's connection. It needs no HTTP.
    """
    return Inbox(connection)


def awithin(connection: object) -> AsyncInbox:
    """Like `within`, for an async connection: `await awithin(session).start(...)`.

    It takes one of psycopg, asyncpg, aiosqlite, aiomysql or asyncmy, or SQLAlchemy's AsyncSession or AsyncConnection.
    """
    return AsyncInbox(connection)
