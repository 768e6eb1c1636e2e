"""Starting, signalling and cancelling runs in the application's own transaction."""

import json
import os
import re
import time
from collections.abc import Mapping
from typing import Any, TypedDict, TypeVar, Unpack
from uuid import UUID

from ._codec import SEPARATOR
from ._contracts import Signal, Workflow, require
from ._failure import pack
from ._sql import Database
from ._values import NOTHING, Duration, milliseconds

In = TypeVar("In")
T = TypeVar("T")


class StartOptions(TypedDict, total=False):
    id: str
    """The run's id. If a run already has it, with the same workflow and input, nothing starts."""
    reuse_id: bool
    """Whether to start even if a run that has ended has the id."""
    use_existing: bool
    """Whether to return a run of this workflow that already has the id, whatever its input was."""
    labels: Mapping[str, object]
    delay: Duration
    deadline: Duration
    priority: int
    trace: str


def start_fields(options: StartOptions) -> dict[str, Any]:
    """Converts options to the HTTP API's fields. They always include an id, so a start is safe to send again."""
    if unknown := options.keys() - StartOptions.__annotations__:
        raise TypeError(f"a start has no option {min(unknown)!r}: it has {', '.join(StartOptions.__annotations__)}")
    fields: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    fields |= {name: span(fields[name]) for name in ("delay", "deadline") if name in fields}
    if "labels" in fields:
        fields["labels"] = {name: str(value) for name, value in fields["labels"].items() if value is not None}
    return fields | {"id": str(fields["id"]) if "id" in fields else new_id()}


def pack_input(workflow: Workflow[In, Any], input: In) -> tuple[str, str | None]:
    """Returns the JSON of a start's input, and its hints."""
    require(workflow, Workflow, "start")
    packed = pack(workflow._input, input, "input")
    text, hints = split(packed)
    # With the former JSON, the engine can tell that this start repeats one that an earlier version made.
    if hints and (former := workflow._input.former_json(input, packed)):
        hints = f'{hints[:-1]},"was":{former}}}'
    return text, hints


def split(packed: str) -> tuple[str, str | None]:
    text, _, hints = packed.partition(SEPARATOR)
    return text, hints or None


def span(duration: Duration) -> str:
    return f"{milliseconds(duration)}ms"


def new_id() -> str:
    """Returns a UUID of version 7, since ids in time order are faster to insert into an index."""
    random = int.from_bytes(os.urandom(10)) & ~(0xF << 76 | 0x3 << 62)
    return str(UUID(int=time.time_ns() // 1_000_000 << 80 | 0x7 << 76 | 0x2 << 62 | random))


class Inbox:
    """Starts, signals and cancels runs in the application's transaction. See `within`."""

    def __init__(self, connection: object) -> None:
        self._database = Database(connection)

    def start(self, workflow: Workflow[In, Any], input: In = NOTHING, **options: Unpack[StartOptions]) -> str:
        """Starts a run when the transaction commits, and returns the run's id."""
        return self._start("start", workflow, input, options)

    def signal_with_start(
        self,
        workflow: Workflow[In, Any],
        input: In,
        signal: Signal[T],
        payload: T,
        *,
        key: str | None = None,
        **options: Unpack[StartOptions],
    ) -> str:
        """Signals the run that has the id, and starts it if there is none. Returns the id."""
        require(signal, Signal, "signal_with_start")
        text, hints = split(pack(signal._input, payload, "signal's payload"))
        columns = {"signal_name": signal.name, "signal_payload": text, "signal_hints": hints, "signal_key": key}
        return self._start("signal_with_start", workflow, input, options, **columns)

    def _start(self, action: str, workflow: Workflow[In, Any], input: In, options: StartOptions, **more: object) -> str:
        (payload, hints), fields = pack_input(workflow, input), start_fields(options)
        run_id: str = fields.pop("id")
        for text in (*fields.get("labels", ()), *fields.get("labels", {}).values()):
            _check(text)
        if fields.get("priority", 0) not in range(-2, 3):
            raise ValueError("a priority is a whole number from -2 to 2")
        fields |= {"labels": json.dumps(fields["labels"])} if "labels" in fields else {}
        fields |= {flag: 1 if fields.get(flag) else None for flag in ("reuse_id", "use_existing")}
        self._insert(action, run_id, name=workflow.name, payload=payload, hints=hints, **fields, **more)
        return run_id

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
        require(signal, Signal, "signal")
        text, hints = split(pack(signal._input, payload, "signal's payload"))
        waits = None if wait_for is None else span(wait_for)
        self._insert("signal", run_id, name=signal.name, payload=text, hints=hints, signal_key=key, wait_for=waits)

    def cancel(self, run_id: str) -> None:
        self._insert("cancel", run_id)

    def _insert(self, action: str, run_id: str, **columns: object) -> None:
        # The inbox would reject such a row only after the commit.
        for text in (
            run_id,
            *(str(columns[name]) for name in ("signal_key", "trace") if columns.get(name) is not None),
        ):
            _check(text)
        row = {"action": action, "run_id": run_id} | {name: it for name, it in columns.items() if it is not None}
        insert = f"INSERT INTO durable_inbox ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        self._database.insert_unseen(insert, list(row.values()))


def _check(text: str) -> None:
    if not isinstance(text, str) or not 0 < len(text.encode()) <= 200 or re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise ValueError(f"an id, a key or a label is a str of 1 to 200 bytes with no control character: {text!r:.80}")


def within(connection: object) -> Inbox:
    """Starts, signals and cancels runs in this connection's transaction: if you roll back, nothing happens.

    It takes a DB-API connection, SQLAlchemy's Session or Connection, or Django's connection. It needs no HTTP.
    """
    return Inbox(connection)
