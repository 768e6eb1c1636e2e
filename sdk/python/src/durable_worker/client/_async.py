"""The client for async code. It mirrors `_sync.py`, with `await`."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping
from typing import IO, Any, Generic, Self, TypeVar, TypeVarTuple, Unpack, overload

import httpx

from .._codec import Codec, codec
from .._contracts import Query, Runnable, Signal, Startable, Update, Workflow
from .._inbox import within
from .._starts import ScheduleOptions, StartOptions
from .._values import NOTHING, Blob, Duration
from . import _calls
from ._calls import NOT_GIVEN, Deletion, RetryPlan, StreamEvent
from ._sharing import AsyncSharing

Ts = TypeVarTuple("Ts")
In = TypeVar("In")
Out = TypeVar("Out")
T = TypeVar("T")


class AsyncClient:
    """Starts runs and talks to them. Make one and share it within an event loop: it keeps its connections."""

    within = staticmethod(within)

    def __init__(self, url: str | None = None, *, token: str | None = None) -> None:
        self._url, headers = _calls.settings(url, token)
        timeout = httpx.Timeout(_calls.READ_TIMEOUT, connect=_calls.CONNECT_TIMEOUT)
        transport = httpx.AsyncHTTPTransport(limits=httpx.Limits(max_connections=None))
        self._http = httpx.AsyncClient(base_url=self._url, headers=headers, timeout=timeout, transport=transport)
        self._sharing = {target: self._new_sharing(target) for target in (_calls.STARTS, _calls.RESULTS)}

    async def start(
        self, workflow: Startable[*Ts, Out], *arguments: *Ts, **options: Unpack[StartOptions]
    ) -> "AsyncRun[Out]":
        """Starts a workflow, or an activity as a job. Keywords are options, so name arguments with `with_args`."""
        return AsyncRun(self, *await self._do(_calls.start(workflow, arguments, options)))

    async def signal_with_start(
        self,
        workflow: Workflow[[In], Out] | Workflow[[], Out],
        input: In,
        signal: Signal[T],
        payload: T,
        *,
        key: str | None = None,
        **options: Unpack[StartOptions],
    ) -> "AsyncRun[Out]":
        """Signals the run that has the id, and in the same transaction starts it if there is none."""
        return AsyncRun(self, *await self._do(_calls.start(workflow, [input], options, (signal, payload, key))))

    @overload
    async def start_all(
        self, workflow: Runnable[[In], Out], inputs: Mapping[str, In] | Iterable[In]
    ) -> "list[AsyncRun[Out]]": ...
    @overload
    async def start_all(
        self, calls: Mapping[str, Runnable[[], Out]] | Iterable[Runnable[[], Out]], /
    ) -> "list[AsyncRun[Out]]": ...
    @overload
    async def start_all(
        self, workflow: Runnable[..., Out], inputs: Mapping[str, Runnable[[], Out]] | Iterable[Runnable[[], Out]]
    ) -> "list[AsyncRun[Out]]": ...
    async def start_all(self, workflow: Any, inputs: Any = None) -> "list[AsyncRun[Any]]":
        """Starts up to 1,000 runs, or none of them: one for each input, or for each result of `with_args`.

        The keys of a mapping are the runs' ids.
        """
        return [AsyncRun(self, *run) for run in await self._do(_calls.start_all(workflow, inputs))]

    async def schedule(
        self, name: str, workflow: Startable[*Ts, Any], *arguments: *Ts, **options: Unpack[ScheduleOptions]
    ) -> dict[str, Any]:
        """Makes or replaces a schedule of a workflow or an activity, and returns its state."""
        return await self._do(_calls.schedule(name, workflow, arguments, options))

    async def unschedule(self, name: str) -> bool:
        """Deletes a schedule, and returns whether there was one."""
        return await self._do(_calls.unschedule(name))

    async def schedules(self, prefix: str = "") -> AsyncIterator[dict[str, Any]]:
        """Yields the state of each schedule whose name begins like this, in the order of their names."""
        after: str | None = ""
        while after is not None:
            page, after = await self._do(_calls.schedules(prefix, after))
            for state in page:
                yield state

    def run(self, id: str, workflow: Runnable[..., Out] | None = None) -> "AsyncRun[Out]":
        """Returns a handle on an existing run. If its workflow or activity is given, the result has that one's type."""
        return AsyncRun(self, workflow._result if workflow else codec(Any), id, False)

    async def find(
        self, *, limit: int = 50, labels: Mapping[str, object] | None = None, **filters: str
    ) -> list[dict[str, Any]]:
        """Lists runs, newest first. The filters are those of `durable list`, such as `status` and `workflow`."""
        return await self._do(_calls.find(limit, labels, filters))

    async def delete(
        self,
        *,
        labels: Mapping[str, object] = NOT_GIVEN,
        terminate: bool = False,
        dry_run: bool = False,
        **filters: str,
    ) -> Deletion:
        """Deletes all that match, as a run's `delete` does. The filters are `find`'s, and none may be empty."""
        return await self._do(_calls.delete_matching(labels, filters, terminate, dry_run))

    async def put_blob(self, run_id: str, source: bytes | IO[bytes]) -> Blob:
        """Stores up to 256 MiB for the run with this id, which may be started afterwards."""
        target = _calls.path(run_id, "blobs")
        return Blob(**await self._do(_calls.request("POST", target, again=False, content=source)))

    def read_blob(self, blob: Blob) -> AsyncIterator[bytes]:
        """Yields the blob's bytes, a piece at a time."""
        return self._download(f"/api/blobs/{blob.blob}")

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _new_sharing(self, target: str) -> AsyncSharing:
        return AsyncSharing(lambda texts: self._do(_calls.together(target, texts)))

    async def _do(self, call: _calls.Call[T]) -> T:
        try:
            wanted = next(call)
            while True:
                if isinstance(wanted, _calls.Shared):
                    wanted = call.send(_calls.answered(await self._sharing[wanted.target].ask(wanted.text)))
                    continue
                if not isinstance(wanted, _calls.Request):
                    await asyncio.sleep(wanted)
                    wanted = next(call)
                    continue
                try:
                    body = wanted.body if isinstance(wanted.body, bytes | None) else _pieces(wanted.body)
                    timeout = httpx.Timeout(wanted.timeout, connect=_calls.CONNECT_TIMEOUT)
                    response = await self._http.request(wanted.method, wanted.target, content=body, timeout=timeout)
                except httpx.TransportError as error:
                    wanted = call.throw(_calls.unreachable(self._url, error))
                else:
                    wanted = call.send(
                        (response.status_code, response.content, response.headers.get_list("durable-warning"))
                    )
        except StopIteration as end:
            outcome: T = end.value
            return outcome

    async def _download(self, target: str) -> AsyncIterator[bytes]:
        try:
            async with self._http.stream("GET", target) as response:
                if not response.is_success:
                    raise _calls.refusal(response.status_code, await response.aread())
                async for chunk in response.aiter_bytes():
                    yield chunk
        except httpx.TransportError as error:
            raise _calls.unreachable(self._url, error) from None


class AsyncRun(Generic[Out]):
    """A handle on one run. A handle from a start keeps to that run, even after another has reused the id."""

    def __init__(
        self, client: AsyncClient, converter: Codec[Out], id: str, is_new: bool, key: str | None = None
    ) -> None:
        self._client, self._converter, self._address = client, converter, _calls.Address(id, key)
        self.id = id
        self.is_new = is_new
        """Whether the start that returned this handle created the run, rather than finding an existing one."""

    async def result(self, timeout: Duration | None = None) -> Out:
        """Waits for the run to end. It raises the run's `Failure`, or `TimeoutError`. A stalled run has not ended."""
        return await self._client._do(_calls.result(self._address, self._converter, timeout))

    async def signal(self, signal: Signal[T], payload: T = NOTHING, *, key: str | None = None) -> None:
        """Sends a signal. The run gets one signal for each `key`, however often it is sent."""
        await self._client._do(_calls.signal(self._address, signal, payload, key))

    async def update(
        self, update: Update[In, T], payload: In = NOTHING, *, key: str | None = None, timeout: Duration | None = 30
    ) -> T:
        """Sends an update, and returns the workflow's answer or raises its `Failure`.

        After a `TimeoutError` the run still gets the update.
        """
        return await self._client._do(_calls.update(self._address, update, payload, key, timeout))

    async def query(self, query: Query[In, T], argument: In = NOTHING) -> T:
        return await self._client._do(_calls.query(self._address, query, argument))

    async def cancel(self) -> None:
        """Asks the run to stop and compensate."""
        await self._client._do(_calls.act(self._address, "cancel"))

    async def terminate(self, reason: str | None = None) -> None:
        """Stops the run now, running no code."""
        await self._client._do(_calls.act(self._address, "terminate", reason=reason))

    @overload
    async def retry(self, *, now: bool = False, from_start: bool = False, accept_inputs: bool = False) -> None: ...
    @overload
    async def retry(
        self, *, from_step: int, result: object = ..., dry_run: bool = False, accept_inputs: bool = False
    ) -> RetryPlan: ...
    async def retry(
        self,
        *,
        now: bool = False,
        from_start: bool = False,
        accept_inputs: bool = False,
        from_step: int | None = None,
        result: object = NOT_GIVEN,
        dry_run: bool = False,
    ) -> RetryPlan | None:
        """Resumes a failed or stalled run. With `accept_inputs`, it does so even if its steps' inputs have changed.

        With `from_step`, the run goes back to that step, even if it has completed, and the plan says what is done
        again. That step then takes `result` instead of running, if one is given. A `dry_run` changes nothing.
        """
        flags = {"now": now, "from_start": from_start, "accept_inputs": accept_inputs}
        return await self._client._do(_calls.retry(self._address, from_step, result, dry_run, **flags))

    async def delete(self, *, terminate: bool = False, dry_run: bool = False) -> Deletion:
        """Deletes the run for good, with its children, the former runs of its id, and all that belongs to them.

        If one of them is live, nothing is deleted unless `terminate` is true. A `dry_run` only says what would go.
        """
        return await self._client._do(_calls.delete(self._address.path(), terminate, dry_run))

    async def describe(self) -> dict[str, Any]:
        """Returns what `durable show --json` prints, with the first page of its events."""
        described: dict[str, Any] = await self._client._do(_calls.request("GET", self._address.path()))
        return described

    async def link(self, signal: Signal[Any] | None = None, *, valid_for: Duration = 3600) -> str:
        """Returns the path of a signed link, with which a browser can follow this run, or send it `signal`."""
        return await self._client._do(_calls.link(self._address, signal, valid_for))

    async def stream(self, after: int = 0) -> AsyncIterator[StreamEvent]:
        """Follows the run's progress and stream until it ends, reconnecting as needed."""
        events = _calls.Events(self._address, after)
        while not events.has_ended:
            try:
                async for chunk in self._client._download(events.target()):
                    for event in events.read(chunk):
                        yield event
            except _calls.ApiError as error:
                await asyncio.sleep(events.pause_after(error))


async def _pieces(file: IO[bytes]) -> AsyncIterator[bytes]:
    while piece := await asyncio.to_thread(file.read, 1 << 20):
        yield piece
