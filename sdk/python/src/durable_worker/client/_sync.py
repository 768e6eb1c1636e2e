"""The client for code that blocks. It uses urllib3, whose requests cost a third of what those of httpx do."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any, Generic, Self, TypeVar, TypeVarTuple, Unpack, overload

import urllib3

from .._codec import Codec, codec
from .._contracts import Query, Runnable, Signal, Startable, Update, Workflow
from .._inbox import within
from .._starts import ScheduleOptions, StartOptions
from .._values import NOTHING, Blob, Duration
from . import _calls
from ._calls import NOT_GIVEN, Deletion, RetryPlan, StreamEvent
from ._sharing import Sharing

Ts = TypeVarTuple("Ts")
In = TypeVar("In")
Out = TypeVar("Out")
T = TypeVar("T")


class Client:
    """Starts runs and talks to them.

    Make one and share it: it keeps its connections, and threads can use it at once.
    """

    within = staticmethod(within)

    def __init__(self, url: str | None = None, *, token: str | None = None) -> None:
        self._url, self._headers = _calls.settings(url, token)
        self._http = urllib3.connection_from_url(self._url, maxsize=64, retries=False)
        self._prefix = urllib3.util.parse_url(self._url).path or ""
        self._sharing: dict[tuple[int, str], Sharing] = {}
        self._under_way: set[object] = set()

    def start(self, workflow: Startable[*Ts, Out], *arguments: *Ts, **options: Unpack[StartOptions]) -> "Run[Out]":
        """Starts a workflow, or an activity as a job. Keywords are options, so name arguments with `with_args`."""
        return Run(self, *self._do(_calls.start(workflow, arguments, options)))

    def signal_with_start(
        self,
        workflow: Workflow[[In], Out] | Workflow[[], Out],
        input: In,
        signal: Signal[T],
        payload: T,
        *,
        key: str | None = None,
        **options: Unpack[StartOptions],
    ) -> "Run[Out]":
        """Signals the run that has the id, and in the same transaction starts it if there is none."""
        return Run(self, *self._do(_calls.start(workflow, [input], options, (signal, payload, key))))

    @overload
    def start_all(self, workflow: Runnable[[In], Out], inputs: Mapping[str, In] | Iterable[In]) -> "list[Run[Out]]": ...
    @overload
    def start_all(
        self, calls: Mapping[str, Runnable[[], Out]] | Iterable[Runnable[[], Out]], /
    ) -> "list[Run[Out]]": ...
    @overload
    def start_all(
        self, workflow: Runnable[..., Out], inputs: Mapping[str, Runnable[[], Out]] | Iterable[Runnable[[], Out]]
    ) -> "list[Run[Out]]": ...
    def start_all(self, workflow: Any, inputs: Any = None) -> "list[Run[Any]]":
        """Starts up to 1,000 runs, or none of them: one for each input, or for each result of `with_args`.

        The keys of a mapping are the runs' ids.
        """
        return [Run(self, *run) for run in self._do(_calls.start_all(workflow, inputs))]

    def schedule(
        self, name: str, workflow: Startable[*Ts, Any], *arguments: *Ts, **options: Unpack[ScheduleOptions]
    ) -> dict[str, Any]:
        """Makes or replaces a schedule of a workflow or an activity, and returns its state."""
        return self._do(_calls.schedule(name, workflow, arguments, options))

    def unschedule(self, name: str) -> bool:
        """Deletes a schedule, and returns whether there was one."""
        return self._do(_calls.unschedule(name))

    def schedules(self, prefix: str = "") -> Iterator[dict[str, Any]]:
        """Yields the state of each schedule whose name begins like this, in the order of their names."""
        after: str | None = ""
        while after is not None:
            page, after = self._do(_calls.schedules(prefix, after))
            yield from page

    def run(self, id: str, workflow: Runnable[..., Out] | None = None) -> "Run[Out]":
        """Returns a handle on an existing run. If its workflow or activity is given, the result has that one's type."""
        return Run(self, workflow._result if workflow else codec(Any), id, False)

    def find(
        self, *, limit: int = 50, labels: Mapping[str, object] | None = None, **filters: str
    ) -> list[dict[str, Any]]:
        """Lists runs, newest first. The filters are those of `durable list`, such as `status` and `workflow`."""
        return self._do(_calls.find(limit, labels, filters))

    def delete(
        self,
        *,
        labels: Mapping[str, object] = NOT_GIVEN,
        terminate: bool = False,
        dry_run: bool = False,
        **filters: str,
    ) -> Deletion:
        """Deletes all that match, as a run's `delete` does. The filters are `find`'s, and none may be empty."""
        return self._do(_calls.delete_matching(labels, filters, terminate, dry_run))

    def put_blob(self, run_id: str, source: bytes | IO[bytes]) -> Blob:
        """Stores up to 256 MiB for the run with this id, which may be started afterwards."""
        return Blob(**self._do(_calls.request("POST", _calls.path(run_id, "blobs"), again=False, content=source)))

    def read_blob(self, blob: Blob) -> Iterator[bytes]:
        """Yields the blob's bytes, a piece at a time."""
        return self._download(f"/api/blobs/{blob.blob}")

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _do(self, call: _calls.Call[T]) -> T:
        self._under_way.add(call)
        try:
            wanted = next(call)
            while True:
                if isinstance(wanted, _calls.Shared):
                    wanted = call.send(self._share(wanted) if len(self._under_way) > 1 else None)
                    continue
                if not isinstance(wanted, _calls.Request):
                    time.sleep(wanted)
                    wanted = next(call)
                    continue
                try:
                    response = self._open(wanted, whole=True)
                except urllib3.exceptions.HTTPError as error:
                    wanted = call.throw(_calls.unreachable(self._url, error))
                else:
                    wanted = call.send((response.status, response.data, response.headers.getlist("durable-warning")))
        except StopIteration as end:
            outcome: T = end.value
            return outcome
        finally:
            self._under_way.discard(call)

    def _share(self, call: _calls.Shared) -> _calls.Response | None:
        # A fork must not wait for a request that one of its parent's threads was making.
        if (key := (os.getpid(), call.target)) not in self._sharing:
            self._sharing.setdefault(key, Sharing(lambda texts: self._do(_calls.together(call.target, texts))))
        return _calls.answered(self._sharing[key].ask(call.text))

    def _open(self, request: _calls.Request, *, whole: bool) -> urllib3.BaseHTTPResponse:
        target = self._prefix + request.target
        timeout = urllib3.Timeout(connect=_calls.CONNECT_TIMEOUT, read=request.timeout)
        return self._http.urlopen(
            request.method, target, request.body, self._headers, timeout=timeout, preload_content=whole
        )

    def _download(self, target: str) -> Iterator[bytes]:
        try:
            with self._open(_calls.Request("GET", target), whole=False) as response:
                if response.status >= 300:
                    raise _calls.refusal(response.status, response.read())
                yield from response.stream()
        except urllib3.exceptions.HTTPError as error:
            raise _calls.unreachable(self._url, error) from None


class Run(Generic[Out]):
    """A handle on one run. A handle from a start keeps to that run, even after another has reused the id."""

    def __init__(self, client: Client, converter: Codec[Out], id: str, is_new: bool, key: str | None = None) -> None:
        self._client, self._converter, self._address = client, converter, _calls.Address(id, key)
        self.id = id
        self.is_new = is_new
        """Whether the start that returned this handle created the run, rather than finding an existing one."""

    def result(self, timeout: Duration | None = None) -> Out:
        """Waits for the run to end. It raises the run's `Failure`, or `TimeoutError`. A stalled run has not ended."""
        return self._client._do(_calls.result(self._address, self._converter, timeout))

    def signal(self, signal: Signal[T], payload: T = NOTHING, *, key: str | None = None) -> None:
        """Sends a signal. The run gets one signal for each `key`, however often it is sent."""
        self._client._do(_calls.signal(self._address, signal, payload, key))

    def update(
        self, update: Update[In, T], payload: In = NOTHING, *, key: str | None = None, timeout: Duration | None = 30
    ) -> T:
        """Sends an update, and returns the workflow's answer or raises its `Failure`.

        After a `TimeoutError` the run still gets the update.
        """
        return self._client._do(_calls.update(self._address, update, payload, key, timeout))

    def query(self, query: Query[In, T], argument: In = NOTHING) -> T:
        return self._client._do(_calls.query(self._address, query, argument))

    def cancel(self) -> None:
        """Asks the run to stop and compensate."""
        self._client._do(_calls.act(self._address, "cancel"))

    def terminate(self, reason: str | None = None) -> None:
        """Stops the run now, running no code."""
        self._client._do(_calls.act(self._address, "terminate", reason=reason))

    @overload
    def retry(self, *, now: bool = False, from_start: bool = False, accept_inputs: bool = False) -> None: ...
    @overload
    def retry(
        self, *, from_step: int, result: object = ..., dry_run: bool = False, accept_inputs: bool = False
    ) -> RetryPlan: ...
    def retry(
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
        return self._client._do(_calls.retry(self._address, from_step, result, dry_run, **flags))

    def delete(self, *, terminate: bool = False, dry_run: bool = False) -> Deletion:
        """Deletes the run for good, with its children, the former runs of its id, and all that belongs to them.

        If one of them is live, nothing is deleted unless `terminate` is true. A `dry_run` only says what would go.
        """
        return self._client._do(_calls.delete(self._address.path(), terminate, dry_run))

    def describe(self) -> dict[str, Any]:
        """Returns what `durable show --json` prints, with the first page of its events."""
        described: dict[str, Any] = self._client._do(_calls.request("GET", self._address.path()))
        return described

    def link(self, signal: Signal[Any] | None = None, *, valid_for: Duration = 3600) -> str:
        """Returns the path of a signed link, with which a browser can follow this run, or send it `signal`."""
        return self._client._do(_calls.link(self._address, signal, valid_for))

    def stream(self, after: int = 0) -> Iterator[StreamEvent]:
        """Follows the run's progress and stream until it ends, reconnecting as needed."""
        events = _calls.Events(self._address, after)
        while not events.has_ended:
            try:
                for chunk in self._client._download(events.target()):
                    yield from events.read(chunk)
            except _calls.ApiError as error:
                time.sleep(events.pause_after(error))
