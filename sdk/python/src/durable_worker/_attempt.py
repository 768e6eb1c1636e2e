"""One try at an activity, as its function sees it."""

from __future__ import annotations

import asyncio
import io
import itertools
import json
import time
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, Protocol, TypeVar

from ._awaiting import must_be_awaited, resolved, run_sync
from ._channel import Frame
from ._claim import Claim
from ._codec import Codec, codec, undeclared
from ._commits import Witness, witness
from ._failure import MAX_ROW_BYTES, Failure, Mismatch, pack, show, unpack
from ._once import OnceRecord
from ._sql import Database, check_connection
from ._values import Blob, Duration, milliseconds

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")

_BEATS_APART = 0.01
_PIECE_BYTES = 1024 * 1024
_transfers = itertools.count()


class Engine(Protocol):
    def send(self, frame: Frame, /) -> object: ...
    def ask(self, attempt: int, about: Frame) -> Future[str]: ...


class Attempt:
    """The context of one attempt.

    When the attempt has to stop, an `async def` is cancelled. A thread cannot be cancelled, so these methods then raise
    `CancelledError`. Methods that can wait have an async twin, whose name begins with `a`.
    """

    activity: str
    run_id: str
    number: int
    """The attempt's number, from 1. An attempt that runs again after a crash keeps its number."""
    interruptions: int
    """How many times a worker or an interpreter was lost while it held this activity."""
    idempotency_key: str
    """A UUID for this step of this run, the same through attempts and crashes.

    Pass it to any operation that must not happen twice.
    """
    trace: str | None
    """The trace context that the run was started with."""

    def __init__(self, engine: Engine, frame: Frame) -> None:
        self.activity, self.run_id, self.number = frame["activity"], frame["run_id"], frame["number"]
        self.interruptions, self.idempotency_key = frame["interruptions"], frame["idempotency_key"]
        self.trace = frame["trace"] or None
        self._engine, self._id, self._step = engine, frame["attempt"], (frame["run_key"], frame["step"])
        self._checkpoint: str | None = frame["checkpoint"]
        self._claim, self._beat = Claim(frame["holds_until"]), 0.0
        self._format: int = frame.get("format", 1)
        self._once_names: set[str] = set()
        self._witnesses: list[Witness] = []

    def holds(self) -> bool:
        """Whether the attempt's outcome still counts.

        It stops counting when the step is cancelled, the attempt times out, or its claim is lost. This reads the clock,
        so it is false from the moment that a host wakes after its lease has run out.
        """
        return self._claim.holds()

    def sleep(self, delay: Duration) -> None:
        """Sleeps like `time.sleep`, but raises `CancelledError` as soon as the attempt has to stop."""
        self._check()
        self._claim.sleep(milliseconds(delay) / 1000)
        self._check()

    def heartbeat(self) -> None:
        """Shows that the attempt is making progress, for its `heartbeat_timeout`. It is cheap, so call it freely."""
        self._check()
        if (now := time.monotonic()) - self._beat > _BEATS_APART:
            self._beat = now
            self._engine.send({"type": "heartbeat", "attempt": self._id})

    def set_progress(self, value: object) -> None:
        """Replaces the run's progress, a value of up to 8 KiB. It does not wait for the database."""
        self._wait(self._tell("progress", value))

    def stream(self, item: object) -> None:
        """Appends an item of up to 64 KiB to the run's stream. It waits only if the database is behind."""
        self._wait(self._tell("stream", item))

    async def astream(self, item: object) -> None:
        await asyncio.wrap_future(self._tell("stream", item))

    def checkpoint(self, value: object) -> None:
        """Stores how far the activity has got, for the next attempt to resume from."""
        text = self._pack(undeclared(), value, "checkpoint")
        self._wait(self._ask(type="checkpoint", value=text))
        self._checkpoint = text

    async def acheckpoint(self, value: object) -> None:
        await asyncio.to_thread(self.checkpoint, value)

    def last_checkpoint(self, kind: TypeForm[T]) -> T | None:
        """Returns the latest checkpoint, of this attempt or an earlier one."""
        return None if self._checkpoint is None else unpack(codec(kind), self._checkpoint, "checkpoint", self._format)

    def put_blob(self, source: bytes | IO[bytes]) -> Blob:
        """Stores up to 256 MiB as a blob, which is kept until this run is pruned."""
        if isinstance(source, str):
            raise TypeError("a blob is made of bytes or of an open file: encode the text, or open the path")
        file = io.BytesIO(source) if isinstance(source, bytes | bytearray) else source
        transfer, piece = next(_transfers), file.read(_PIECE_BYTES)
        while True:
            data, piece = b64encode(piece).decode(), file.read(_PIECE_BYTES)
            reply = self._wait(self._ask(type="put_blob", transfer=transfer, data=data, last=not piece))
            if not piece:
                return Blob(**json.loads(reply))

    async def aput_blob(self, source: bytes | IO[bytes]) -> Blob:
        return await asyncio.to_thread(self.put_blob, source)

    def open_blob(self, blob: Blob) -> IO[bytes]:
        """Fetches a blob, of this run or any other, into a file that is gone once it is closed."""
        transfer, text = next(_transfers), pack(codec(Blob), blob, "blob", format=1)
        with ExitStack() as on_failure:
            # The file has no name, so not even a kill leaves it behind.
            file = on_failure.enter_context(TemporaryFile())
            while piece := json.loads(self._wait(self._ask(type="read_blob", transfer=transfer, blob=text))):
                file.write(b64decode(piece))
            file.seek(0)
            on_failure.pop_all()
        return file

    async def aopen_blob(self, blob: Blob) -> IO[bytes]:
        return await asyncio.to_thread(self.open_blob, blob)

    def transact(self, connection: object, kind: TypeForm[T], work: Callable[[], T], *, name: str = "") -> T:
        """Calls `work` in a transaction on this connection, records its result there, and commits.

        Every later attempt of the step gets that result, does not call `work`, and rolls back. `work` must not commit.
        A step that has several such writes gives each a `name`. The connection can be any that `within` accepts.
        """
        check_connection(connection, "transact", is_async=False)
        return run_sync(self._transact(connection, kind, work, name))

    @must_be_awaited
    async def atransact(
        self, connection: object, kind: TypeForm[T], work: Callable[[], Awaitable[T]], *, name: str = ""
    ) -> T:
        """Like `transact`, for a connection that `awithin` accepts, and `work` that is awaited."""
        check_connection(connection, "transact", is_async=True)
        return await self._transact(connection, kind, work, name)

    def once(self, connection: object, kind: TypeForm[T], work: Callable[[], T], *, name: str = "") -> T:
        """Like `transact`, in a transaction that you begin and commit. If you do not commit, the attempt fails."""
        check_connection(connection, "once", is_async=False)
        return run_sync(self._once(connection, kind, work, name))

    @must_be_awaited
    async def aonce(
        self, connection: object, kind: TypeForm[T], work: Callable[[], Awaitable[T]], *, name: str = ""
    ) -> T:
        """Like `once`, for a connection that `awithin` accepts, and `work` that is awaited."""
        check_connection(connection, "once", is_async=True)
        return await self._once(connection, kind, work, name)

    async def _transact(self, connection: object, kind: TypeForm[T], work: Callable[[], Any], name: str) -> T:
        database = await Database.of(connection)
        async with database.transaction():
            result, record = await self._record(database, kind, work, name)
            if not record:
                database.discard()
            elif database.is_nested:
                self._witnesses.append(await witness(database, record.is_stored))
        return result

    async def _once(self, connection: object, kind: TypeForm[T], work: Callable[[], Any], name: str) -> T:
        database = await Database.of(connection)
        result, record = await self._record(database, kind, work, name)
        if record:
            self._witnesses.append(await witness(database, record.is_stored))
        return result

    async def _record(
        self, database: Database, kind: TypeForm[T], work: Callable[[], Any], name: str
    ) -> tuple[T, OnceRecord | None]:
        """Returns the result, along with the record if this call wrote it."""

        async def do_work() -> str:
            result = await resolved(work()) if database.is_async else work()
            return self._pack(converter, result, "result of once")

        if await database.commits_each_statement():
            remedy = f"call {'atransact' if database.is_async else 'transact'} instead, which begins one"
            raise Failure(f"once needs a transaction, and this connection commits each statement: {remedy}")
        if len(name.encode()) > 200:
            raise Failure("the name for once is over 200 bytes: shorten it")
        record, converter = OnceRecord(database, *self._step, name), codec(kind)
        text = earlier = await record.claim(database)
        if earlier is not None and name in self._once_names:
            raise Failure(f"this attempt has called once twice under the name {name!r}: give each write its own name")
        self._once_names.add(name)
        if text is None:
            text = await record.fill(database, do_work)
        try:
            return converter.decode(text, "result of once", self._format), None if earlier else record
        except ValueError as error:
            # The write has happened, so the step must not fail and have a saga undo what came before it.
            raise Mismatch(error) from None

    def _check(self) -> None:
        if not self._claim.holds():
            raise asyncio.CancelledError

    def _check_commits(self) -> None:
        if not all(has_committed() for has_committed in self._witnesses):
            remedy = "commit it after once has returned, and not inside the work, or call transact, which commits"
            raise Failure(f"the transaction that once wrote in was not committed: {remedy}")

    def _pack(self, converter: Codec[Any], value: object, what: str) -> str:
        """Encodes a value. A wrong type stalls the run, since a retry would redo the work and fail the same way."""
        try:
            return pack(converter, value, what, self._format, MAX_ROW_BYTES)
        except TypeError as error:
            raise Mismatch(error) from None

    def _tell(self, what: str, value: object) -> Future[str]:
        return self._ask(type=what, value=show(value, what))

    def _ask(self, **about: object) -> Future[str]:
        self._check()
        return self._engine.ask(self._id, about)

    def _wait(self, reply: Future[str]) -> str:
        if reply.exception():
            self._check()
        return reply.result()
