"""Each call of the API, without its I/O: a generator that yields requests and pauses, and is sent the responses."""

import json
import math
import os
import sys
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any, Literal, TypeVar
from urllib.parse import quote, urlencode

from .._codec import FORMAT, SEPARATOR, Codec, split
from .._codec.members import members, with_raw
from .._contracts import Query, Runnable, Signal, Update, require
from .._failure import Failure, load, pack, show, unpack
from .._starts import Order, check_schedule_name, new_id, pack_signal, run_time_schedule, span, start_order
from .._values import Duration, milliseconds

T = TypeVar("T")

CONNECT_TIMEOUT, READ_TIMEOUT = 5.0, 90.0
# The API says nothing until a deletion has finished.
_DELETION_TIMEOUT = 3600.0


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    body: bytes | IO[bytes] | None = None
    timeout: float = READ_TIMEOUT


@dataclass(frozen=True)
class Shared:
    """A call that may share a request to `target` with others. Its response is None if it got no answer that way."""

    target: str
    text: str


@dataclass(frozen=True)
class Address:
    """Identifies a run. With a key it means one run, even after another has reused the id."""

    id: str
    key: str | None = None

    def path(self, *rest: str) -> str:
        return path(self.id, *rest) + (f"?run_key={self.key}" if self.key else "")


Response = tuple[int, bytes, list[str]]
"""The status, the body and the warnings."""

Started = tuple[Codec[Any], str, bool, str]
"""The codec of a run's result, its id, whether it is new, and its key."""

Call = Generator[Request | Shared | float, Response | None, T]

NOT_GIVEN: Any = object()
"""The default of an argument for which None is a value."""

_RETRY_PAUSES = (0.1, 0.5, 1.5)
_LONGEST_WAIT = 60.0
# A longer call gains little from sharing a request.
_LONGEST_SHARED = 8 * 1024
STARTS, RESULTS = "/api/starts", "/api/results"
_SCHEDULES = "/api/schedules"


class ApiError(Exception):
    """A request was refused, or could not be made. `code` is one of the HTTP API's, such as `run_ended`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ApiWarning(UserWarning):
    """A request was accepted, and is probably a mistake, such as a signal whose name the run does not know."""


class UnknownRun(ApiError):
    """No run has that id."""


@dataclass(frozen=True)
class StreamEvent:
    """An event of a run's stream. After a `restart`, discard that step's earlier items: its attempt began again."""

    kind: Literal["item", "restart", "gap", "progress", "end"]
    id: int | None
    """The event's position in the stream. Pass it as `after` to resume."""
    data: dict[str, Any]

    @property
    def step(self) -> int | None:
        """The step of an item or a restart. Step 0 is the workflow itself."""
        return self.data.get("step")

    @property
    def value(self) -> Any:
        """The value of an item or a progress update."""
        return self.data.get("value")


@dataclass(frozen=True)
class PlannedStep:
    """A step that is done again, or replaced, when its run goes back."""

    step: int
    kind: Literal["activity", "child", "timer", "value"]
    name: str | None
    """It is None for a timer."""
    status: Literal["completed", "failed", "cancelled", "open"]


@dataclass(frozen=True)
class RetryPlan:
    """What going back to a step does."""

    from_step: int
    steps: list[PlannedStep]
    signals: list[str]
    """The names of the signals that are delivered again."""


@dataclass(frozen=True)
class Deletion:
    """What a deletion has removed, or would remove."""

    runs: list[str]
    """The ids of the runs, with each child after its parent."""
    children: int
    """How many of them are children."""
    former: int
    """How many of them have given their ids up to later runs."""
    live: int
    """How many of them were live."""


def settings(url: str | None, token: str | None) -> tuple[str, dict[str, str]]:
    url, token = url or os.environ.get("DURABLE_URL") or "127.0.0.1:7878", token or os.environ.get("DURABLE_TOKEN")
    if token and len(token.split()) > 1:
        raise ApiError("unauthorized", "the token has several words: give DURABLE_TOKEN the first word of one line")
    headers = {"authorization": f"Bearer {token.strip()}"} if token else {}
    return (url if "://" in url else f"http://{url}").rstrip("/"), headers


def path(run_id: str, *rest: str) -> str:
    return "/".join(["/api/runs", *map(_segment, (run_id, *rest))])


def _segment(part: object) -> str:
    # httpx would treat ".." as the parent path.
    return quote(str(part), safe="").replace(".", "%2E")


def _with_query(target: str, params: Mapping[str, object]) -> str:
    return f"{target}{'&' if '?' in target else '?'}{urlencode(params, doseq=True)}"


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
    again: bool = True,
    timeout: float = READ_TIMEOUT,
    parse: Callable[[bytes], Any] = json.loads,
) -> Call[Any]:
    """Makes one request. `again` says that it is safe to repeat, so it is retried while the API is unavailable."""
    pauses = list(_RETRY_PAUSES * again)
    target = _with_query(target, params) if params else target
    while True:
        try:
            response = yield Request(method, target, content.encode() if isinstance(content, str) else content, timeout)
            assert response
            status, body, cautions = response
            if status >= 300:
                raise refusal(status, body)
            for caution in cautions:
                warnings.warn(caution, ApiWarning, stacklevel=_callers_level())
            return parse(body or b"null")
        except ApiError as error:
            if error.code != "unavailable" or not pauses:
                raise
            yield pauses.pop(0)


def together(target: str, texts: list[str]) -> Call[list[str | None]]:
    """Makes the request that calls share. Each caller's own request reports an error."""
    try:
        answer = yield from request("POST", target, again=False, content=f'{{"runs": [{",".join(texts)}]}}')
        return list(answer["answers"])
    except (ApiError, ValueError, LookupError, TypeError):
        return []


def answered(answer: str | None) -> Response | None:
    return None if answer is None else (200, answer.encode(), [])


def _callers_level() -> int:
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level


class _Answer(dict[str, Any]):
    """A JSON object that keeps each member's text too, since a number that is parsed and written again is rounded."""

    def __init__(self, body: bytes) -> None:
        self._texts: dict[str, str] = {}
        for name, value, text in members(body.decode()):
            self[name], self._texts[name] = value, text

    def unpack(self, name: str, converter: Codec[T], what: str) -> T:
        hints = SEPARATOR + self._texts["hints"] if self.get("hints") else ""
        return unpack(converter, self._texts[name] + hints, what, self.get("format", FORMAT))


def _target(order: Order) -> dict[str, str]:
    return {"activity" if order.is_job else "workflow": order.target.name}


def _new_run(order: Order, **raw: str) -> str:
    """Returns a start's JSON. It has a key of its own, by which the engine recognises a repeat after a lost reply."""
    (text, hints), key = order.texts(), new_id()
    return with_raw({**_target(order), "run_key": key, "id": key, **order.fields}, input=text, hints=hints, **raw)


def _started(order: Order, answer: Mapping[str, Any]) -> Started:
    return order.target._result, answer["id"], answer["started"], answer["run_key"]


def start(
    target: object,
    arguments: Sequence[object],
    options: Mapping[str, Any],
    signal: tuple[Any, object, str | None] | None = None,
) -> Call[Started]:
    order, raw = start_order(target, arguments, options, signals=bool(signal)), {}
    if signal:
        payload, hints = pack_signal(signal[0], signal[1], "signal_with_start")
        raw["signal"] = with_raw({"name": signal[0].name, "key": signal[2] or new_id()}, payload=payload, hints=hints)
    run = _new_run(order, **raw)
    if not signal and len(run) <= _LONGEST_SHARED and (response := (yield Shared(STARTS, run))):
        return _started(order, json.loads(response[1]))
    return _started(order, (yield from request("POST", "/api/runs", content=run)))


def start_all(workflow: Any, inputs: Mapping[str, Any] | Iterable[Any] | None) -> Call[list[Started]]:
    """With no `inputs`, the first argument holds the workflows and activities, each with its arguments."""
    given = workflow if inputs is None else inputs
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError("start_all takes a workflow or an activity and a list of inputs, or a list from with_args")
    orders = [
        start_order(it, (), options) if inputs is None else _order_in_batch(workflow, it, options)
        for options, it in _with_ids(given)
    ]
    answer = yield from request("POST", "/api/batches", content=f'{{"runs": [{",".join(map(_new_run, orders))}]}}')
    return [_started(order, run) for order, run in zip(orders, answer["runs"], strict=True)]


def _order_in_batch(workflow: Any, input: object, options: Mapping[str, Any]) -> Order:
    if not isinstance(input, Runnable):
        return start_order(workflow, [input], options)
    if repr(input) != repr(workflow):
        raise TypeError(f"start_all was given {input!r} as an input of {workflow!r}: to mix them, pass only the list")
    return start_order(input, (), options)


def _with_ids(given: Iterable[Any]) -> list[tuple[dict[str, Any], Any]]:
    if isinstance(given, Mapping):
        return [({"id": run_id}, it) for run_id, it in given.items()]
    return [({}, it) for it in given]


def schedule(
    name: str, target: object, arguments: Sequence[object], options: Mapping[str, Any]
) -> Call[dict[str, Any]]:
    order = run_time_schedule(name, target, arguments, options)
    text, hints = split(order.packed)
    body = with_raw(_target(order) | order.fields, input=text, hints=hints)
    return dict((yield from request("PUT", f"{_SCHEDULES}/{_segment(name)}", content=body)))


def unschedule(name: str) -> Call[bool]:
    check_schedule_name(name)
    return bool((yield from request("DELETE", f"{_SCHEDULES}/{_segment(name)}"))["deleted"])


def schedules(prefix: str, after: str | None) -> Call[tuple[list[dict[str, Any]], str | None]]:
    """Fetches one page, and returns it with the `after` of the next."""
    parameters = {name: it for name, it in {"prefix": prefix, "after": after}.items() if it}
    page = yield from request("GET", _SCHEDULES, params=parameters)
    return page["schedules"], page["next"]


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


def delete_matching(
    labels: Mapping[str, object], filters: Mapping[str, str], terminate: bool, dry_run: bool
) -> Call[Deletion]:
    """Refuses whatever is empty, since leaving it out would delete more. The API refuses the names that it lacks."""
    for name, value in filters.items():
        if not isinstance(value, str) or not value.strip():
            raise ValueError(f"nothing was deleted: the filter {name} is {value!r}: give it a text, or leave it out")
    query = list(filters.items())
    if labels is not NOT_GIVEN:
        if not isinstance(labels, Mapping) or not labels or any(it in (None, "") for it in labels.values()):
            raise ValueError(f"nothing was deleted: labels is {labels!r}: give one or more, each with a value")
        query += [("label", f"{name}={value!s}") for name, value in labels.items()]
    if not query:
        raise ValueError('say which runs to delete, such as with labels={"customer": 42}')
    return delete(f"/api/runs?{urlencode(query)}", terminate, dry_run)


def delete(target: str, terminate: bool, dry_run: bool) -> Call[Deletion]:
    flags = {"terminate": terminate, "dry_run": dry_run}
    for name, value in flags.items():
        if not isinstance(value, bool):
            raise TypeError(f"nothing was deleted: {name} is {value!r}: pass True or False")
    parameters = {name: json.dumps(value) for name, value in flags.items()}
    # A repeat could delete a run that has started since, and would not report what had already gone.
    answer = yield from request("DELETE", target, params=parameters, again=False, timeout=_DELETION_TIMEOUT)
    return Deletion(answer["runs"], answer["children"], answer["former"], answer["live"])


def _waits(timeout: Duration | None, what: str) -> Generator[str]:
    """Yields how long each request may wait, and raises TimeoutError once the timeout has passed."""
    end = math.inf if timeout is None else time.monotonic() + milliseconds(timeout) / 1000
    yield span(min(end - time.monotonic(), _LONGEST_WAIT))
    while (left := end - time.monotonic()) > 0:
        yield span(min(left, _LONGEST_WAIT))
    raise TimeoutError(f"{what} within the timeout")


def result(run: Address, converter: Codec[T], timeout: Duration | None) -> Call[T]:
    waits = _waits(timeout, f"the run {run.id!r} did not end")
    answer = _Answer(b"{}")
    ended = yield Shared(RESULTS, json.dumps({"id": str(run.id), "run_key": run.key}))
    while True:
        try:
            wait = next(waits)
        except TimeoutError as late:
            raise (
                TimeoutError(f"{late}, and is stalled: {answer['error']['message']}") if answer["error"] else late
            ) from None
        if ended:
            answer = _Answer(ended[1])
        else:
            answer = yield from request("GET", run.path("result"), params={"wait": wait}, parse=_Answer)
        run = Address(run.id, answer["run_key"])
        if answer["status"] == "completed":
            return _Answer.unpack(answer, "result", converter, "run's result")
        if answer["status"] not in ("running", "stalled"):
            raise load(answer["error"]) if answer["error"] else Failure("the run was stopped", kind=answer["status"])
        yield 0.05


def signal(run: Address, signal: Signal[Any], payload: object, key: str | None) -> Call[None]:
    require(signal, Signal, "signal")
    body = pack(signal._input, payload, "signal's payload")
    yield from request("POST", run.path("signals", signal.name), content=body, params={"key": key or new_id()})


def update(run: Address, update: Update[Any, T], payload: object, key: str | None, timeout: Duration | None) -> Call[T]:
    require(update, Update, "update")
    body, key = pack(update._input, payload, "update's payload"), key or new_id()
    waits = _waits(timeout, f"the update {update.name!r} with the key {key!r} was sent, and not answered")
    while True:
        parameters = {"key": key, "wait": next(waits)}
        answer: _Answer = yield from request(
            "POST", run.path("updates", update.name), content=body, params=parameters, parse=_Answer
        )
        if "answer" in answer:
            return answer.unpack("answer", update._result, "update's answer")
        yield 0.05


def query(run: Address, query: Query[Any, T], argument: object) -> Call[T]:
    require(query, Query, "query")
    body = pack(query._input, argument, "query's argument")
    answer: _Answer = yield from request(
        "POST", run.path("queries", query.name), again=False, content=body, parse=_Answer
    )
    return answer.unpack("answer", query._result, "query's answer")


def act(run: Address, action: str, **body: object) -> Call[None]:
    yield from request("POST", run.path(action), again=False, content=json.dumps(body))


def retry(run: Address, from_step: int | None, result: object, dry_run: bool, **flags: bool) -> Call[RetryPlan | None]:
    if from_step is None:
        if dry_run or result is not NOT_GIVEN:
            raise TypeError("result and dry_run are for going back to a step: pass from_step too")
        yield from act(run, "retry", **flags)
        return None
    given = None if result is NOT_GIVEN else show(result, "step's result")
    body = with_raw({"from_step": from_step, "dry_run": dry_run, **flags}, result=given)
    plan = yield from request("POST", run.path("retry"), again=False, content=body)
    steps = [PlannedStep(it["step"], it["kind"], it["name"], it["status"]) for it in plan["steps"]]
    return RetryPlan(plan["from_step"], steps, plan["signals"])


def link(run: Address, signal: Signal[Any] | None, valid_for: Duration) -> Call[str]:
    body = {"signal": signal and signal.name, "valid_for": span(valid_for)}
    answer = yield from request("POST", run.path("links"), content=json.dumps(body))
    return str(answer["path"])


class Events:
    """Reads server-sent events, and remembers where to resume."""

    def __init__(self, run: Address, after: int) -> None:
        self._run, self.after, self.has_ended = run, after, False
        self._outages = 0
        self._fields: dict[str, str] = {}
        self._rest = b""

    def target(self) -> str:
        self._fields, self._rest = {}, b""
        return _with_query(self._run.path("stream"), {"after": self.after})

    def pause_after(self, error: ApiError) -> float:
        """Returns how long to wait before reconnecting. Raises the error if reconnecting is of no use."""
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
