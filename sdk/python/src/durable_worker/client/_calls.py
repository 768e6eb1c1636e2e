"""Each call of the API, without its I/O: a generator that yields requests and pauses, and is sent the responses."""

import json
import math
import os
import time
from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass
from typing import IO, Any, Literal, TypeVar
from urllib.parse import quote, urlencode

from .._contracts import Query, Signal, Update, Workflow, require
from .._failure import Failure, load, pack, unpack
from .._inbox import StartOptions, new_id, span, start_fields
from .._values import Codec, Duration, milliseconds

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    body: bytes | IO[bytes] | None = None
    headers: dict[str, str] | None = None


Response = tuple[int, bytes]
Call = Generator[Request | float, Response | None, T]

CONNECT_TIMEOUT, READ_TIMEOUT = 5.0, 90.0
_RETRY_PAUSES = (0.1, 0.5, 1.5)
_LONGEST_WAIT = 60.0


class ApiError(Exception):
    """A request was refused, or could not be made. `code` is one of the HTTP API's, such as `run_ended`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class UnknownRun(ApiError):
    """No run has that id."""


@dataclass(frozen=True)
class StreamEvent:
    """After a `restart`, discard that step's earlier items: its attempt has begun again."""

    kind: Literal["item", "restart", "gap", "progress", "end"]
    id: int | None
    """Pass it as `after` to resume."""
    data: dict[str, Any]

    @property
    def step(self) -> int | None:
        """Of an item or a restart. Step 0 is the workflow itself."""
        return self.data.get("step")

    @property
    def value(self) -> Any:
        """Of an item, or of the progress."""
        return self.data.get("value")


def settings(url: str | None, token: str | None) -> tuple[str, dict[str, str]]:
    url, token = url or os.environ.get("DURABLE_URL") or "127.0.0.1:7878", token or os.environ.get("DURABLE_TOKEN")
    headers = {"authorization": f"Bearer {token.strip()}"} if token else {}
    return (url if "://" in url else f"http://{url}").rstrip("/"), headers


def path(run_id: str, *rest: str) -> str:
    # httpx would take an id of ".." for a step up the path.
    return "/".join(["/api/runs", *(quote(str(part), safe="").replace(".", "%2E") for part in (run_id, *rest))])


def unreachable(url: str, error: Exception) -> ApiError:
    remedy = "run durable dev, or durable-supervisor with --ui, and check DURABLE_URL"
    return ApiError("unavailable", f"cannot reach {url.rpartition('@')[2]}: {error!r}: {remedy}")


def refusal(status: int, body: bytes) -> Exception:
    try:
        problem = json.loads(body)
        if problem.get("error"):
            return load(problem["error"])
        return (UnknownRun if problem["code"] == "unknown_run" else ApiError)(problem["code"], problem["detail"])
    except (ValueError, LookupError, AttributeError):
        code = "unavailable" if status >= 500 else "invalid"
        return ApiError(code, f"the server answered {status}, and not as the API: check DURABLE_URL")


def request(
    method: str,
    target: str,
    *,
    content: str | bytes | IO[bytes] | None = None,
    params: Mapping[str, object] | None = None,
    headers: dict[str, str] | None = None,
    again: bool = True,
) -> Call[Any]:
    """With `again` it is safe to repeat."""
    pauses = list(_RETRY_PAUSES * again)
    target += f"?{urlencode(params, doseq=True)}" if params else ""
    while True:
        try:
            response = yield Request(method, target, content.encode() if isinstance(content, str) else content, headers)
            assert response
            if response[0] >= 300:
                raise refusal(*response)
            return json.loads(response[1] or "null")
        except ApiError as error:
            if error.code != "unavailable" or not pauses:
                raise
            yield pauses.pop(0)


def _with_raw(fields: Mapping[str, Any], **raw: str) -> str:
    return json.dumps(fields)[:-1] + "".join(f', "{name}": {text}' for name, text in raw.items()) + "}"


def _new_run(workflow: Workflow[Any, Any], input: object, fields: Mapping[str, Any], **raw: str) -> str:
    require(workflow, Workflow, "start")
    return _with_raw({"workflow": workflow.name, **fields}, input=pack(workflow._input, input, "input"), **raw)


def start(
    workflow: Workflow[Any, Any], input: object, options: StartOptions, signal: tuple[Any, object, str | None] | None
) -> Call[tuple[str, bool]]:
    fields, raw = start_fields(options), {}
    headers = {"traceparent": fields.pop("trace")} if "trace" in fields else None
    if signal:
        require(signal[0], Signal, "signal_with_start")
        payload = pack(signal[0]._input, signal[1], "signal's payload")
        raw["signal"] = _with_raw({"name": signal[0].name, "key": signal[2] or new_id()}, payload=payload)
    body, again = _new_run(workflow, input, fields, **raw), bool(signal) or not fields.get("reuse_id")
    answer = yield from request("POST", "/api/runs", again=again, content=body, headers=headers)
    return answer["id"], answer["started"]


def start_all(workflow: Workflow[Any, Any], inputs: Mapping[str, Any] | Iterable[Any]) -> Call[list[tuple[str, bool]]]:
    named = inputs.items() if isinstance(inputs, Mapping) else ((new_id(), input) for input in inputs)
    runs = ",".join(_new_run(workflow, input, {"id": run_id}) for run_id, input in named)
    answer = yield from request("POST", "/api/batches", content=f'{{"runs": [{runs}]}}')
    return [(run["id"], run["started"]) for run in answer["runs"]]


def find(limit: int, labels: Mapping[str, object] | None, filters: Mapping[str, str]) -> Call[list[dict[str, Any]]]:
    parameters = {**filters, "label": [f"{name}={value}" for name, value in (labels or {}).items()]}
    runs: list[dict[str, Any]] = []
    while len(runs) < limit:
        page = yield from request("GET", "/api/runs", params=parameters | {"limit": min(limit - len(runs), 200)})
        runs += page["runs"]
        if (after := page["next"]) is None:
            break
        parameters["after"] = after
    return runs


def _waits(timeout: Duration | None, what: str) -> Generator[str]:
    """How long each request may wait."""
    end = math.inf if timeout is None else time.monotonic() + milliseconds(timeout) / 1000
    yield span(min(end - time.monotonic(), _LONGEST_WAIT))
    while (left := end - time.monotonic()) > 0:
        yield span(min(left, _LONGEST_WAIT))
    raise TimeoutError(f"{what} within the timeout")


def result(run_id: str, converter: Codec[T], timeout: Duration | None) -> Call[T]:
    waits = _waits(timeout, f"the run {run_id!r} did not end")
    answer: dict[str, Any] = {}
    while True:
        try:
            wait = next(waits)
        except TimeoutError as late:
            raise (
                TimeoutError(f"{late}, and is stalled: {answer['error']['message']}") if answer["error"] else late
            ) from None
        answer = yield from request("GET", path(run_id, "result"), params={"wait": wait})
        if answer["status"] == "completed":
            return unpack(converter, json.dumps(answer["result"]), "run's result")
        if answer["status"] not in ("running", "stalled"):
            raise load(answer["error"]) if answer["error"] else Failure("the run was stopped", kind=answer["status"])
        yield 0.05


def signal(run_id: str, signal: Signal[Any], payload: object, key: str | None) -> Call[None]:
    require(signal, Signal, "signal")
    body = pack(signal._input, payload, "signal's payload")
    yield from request("POST", path(run_id, "signals", signal.name), content=body, params={"key": key or new_id()})


def update(run_id: str, update: Update[Any, T], payload: object, key: str | None, timeout: Duration | None) -> Call[T]:
    require(update, Update, "update")
    body, key = pack(update._input, payload, "update's payload"), key or new_id()
    waits = _waits(timeout, f"the update {update.name!r} with the key {key!r} was sent, and not answered")
    while True:
        parameters = {"key": key, "wait": next(waits)}
        answer = yield from request("POST", path(run_id, "updates", update.name), content=body, params=parameters)
        if "answer" in answer:
            return unpack(update._result, json.dumps(answer["answer"]), "update's answer")
        yield 0.05


def query(run_id: str, query: Query[Any, T], argument: object) -> Call[T]:
    require(query, Query, "query")
    body = pack(query._input, argument, "query's argument")
    answer = yield from request("POST", path(run_id, "queries", query.name), again=False, content=body)
    return unpack(query._result, json.dumps(answer["answer"]), "query's answer")


def act(run_id: str, action: str, **body: object) -> Call[None]:
    yield from request("POST", path(run_id, action), again=False, content=json.dumps(body))


def link(run_id: str, signal: Signal[Any] | None, valid_for: Duration) -> Call[str]:
    body = {"signal": signal and signal.name, "valid_for": span(valid_for)}
    answer = yield from request("POST", path(run_id, "links"), content=json.dumps(body))
    return str(answer["path"])


class Events:
    """Reads server-sent events, and remembers where to resume."""

    def __init__(self, run_id: str, after: int) -> None:
        self.run_id, self.after, self.has_ended = run_id, after, False
        self._outages = 0
        self._fields: dict[str, str] = {}
        self._rest = b""

    def target(self) -> str:
        self._fields, self._rest = {}, b""
        return f"{path(self.run_id, 'stream')}?after={self.after}"

    def pause_after(self, error: ApiError) -> float:
        """How long to wait before connecting again. It raises the error if that is of no use."""
        if error.code != "unavailable" or self._outages == len(_RETRY_PAUSES):
            raise error
        self._outages += 1
        return _RETRY_PAUSES[self._outages - 1]

    def read(self, chunk: bytes) -> Generator[StreamEvent]:
        self._outages = 0
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        for line in lines:
            name, _, value = line.decode().partition(": ")
            self._fields[name] = value
            if name == "data":
                fields, self._fields = self._fields, {}
                number = int(fields["id"]) if "id" in fields else None
                self.after, self.has_ended = number or self.after, fields["event"] == "end"
                yield StreamEvent(fields["event"], number, json.loads(value))  # type: ignore[arg-type]
