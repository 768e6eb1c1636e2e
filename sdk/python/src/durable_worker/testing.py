"""Tests for your own workflows and activities. The pytest fixtures `durable` and `durable_chaos` hand these out."""

import asyncio
import inspect
import json
import os
import re
import socket
import sqlite3
import subprocess
import sysconfig
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import copy_context
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, Generic, ParamSpec, Self, TypeVar, TypeVarTuple, Unpack

from . import _ambient
from ._attempt import Attempt
from ._awaiting import resolved
from ._binaries import binary
from ._channel import Channel, Frame
from ._claim import Claim
from ._codec import FORMAT, SEPARATOR
from ._codec.members import members
from ._context import SEND_SIGNAL
from ._contracts import Activity, Query, Runnable, Signal, Startable, Update, Workflow, require
from ._failure import load, pack, unpack
from ._inbox import Inbox
from ._outcomes import failed, succeeded
from ._starts import StartOptions, new_id
from ._values import NOTHING, Blob, Duration, milliseconds
from ._workflows import Workflows

P = ParamSpec("P")
Ts = TypeVarTuple("Ts")
In = TypeVar("In")
Out = TypeVar("Out")
T = TypeVar("T")

__all__ = ["Chaos", "TestAttempt", "TestRun"]

# An agent's model never answers the same twice, and asking it has no effect to repeat.
_MODEL_STEPS = (".model", ".model.unstreamed")

# This is installed as early as in a real interpreter, so that the two agree. Outside a workflow it changes nothing.
_ambient.install()


def _environment() -> dict[str, str]:
    """Returns the environment without `DURABLE_*`, so that a test cannot reach the developer's own database."""
    return {name: value for name, value in os.environ.items() if not name.startswith("DURABLE_")}


def _run_itself(activity: Activity[[Any], Any], input: object) -> Any:
    return activity(TestAttempt(), input)


class _MockLoop:
    """The event loop of a run's async mocks. It has a thread of its own, since the test may be running a loop too."""

    def __init__(self) -> None:
        self._runner = asyncio.Runner()
        self._thread: ThreadPoolExecutor | None = None

    def run(self, result: Awaitable[object]) -> object:
        self._thread = self._thread or ThreadPoolExecutor(1, "mocks")
        return self._thread.submit(self._runner.run, resolved(result), context=copy_context()).result()

    def close(self) -> None:
        if self._thread:
            self._thread.submit(self._runner.close)
            self._thread.shutdown()
            self._thread = None


class TestRun(Generic[Out]):
    """One run, on the real engine, with mocks for its activities, a clock that skips, and no database.

    Nothing runs until a method needs it to, so add the mocks first. Children run their own code unless they are mocked.
    Where the run would stall, or an activity has no mock, the method raises `AssertionError`.
    """

    __test__ = False

    def __init__(self, workflow: Workflow[P, Out], /, *arguments: P.args, **named: P.kwargs) -> None:
        if isinstance(workflow, Activity):
            raise TypeError(f"a job runs no workflow: test it with {workflow.name}(TestAttempt(), ...), or under chaos")
        require(workflow, Workflow, "a test")
        if workflow.app is None:
            raise TypeError(f"{workflow!r} has no code here: test one that @app.workflow has made")
        input = pack(workflow._input, workflow._gather(arguments, named), "input")
        ours, theirs = socket.socketpair()
        with theirs:
            self._engine = subprocess.Popen([binary("durable"), "test-kit"], stdin=theirs.fileno(), env=_environment())
        self._channel, self._converter = Channel(ours), workflow._result
        self._workflows = Workflows(self._channel, workflow.app._workflows, workflow.app._activities)
        self._mocks: dict[tuple[str, bool], tuple[Runnable[..., Any], Callable[..., Any]]] = {}
        self._sent: list[dict[str, str]] = []
        self._calls: defaultdict[tuple[str, bool], list[Any]] = defaultdict(list)
        self._mistake: BaseException | None = None
        self._channel.greet({"workflows": list(workflow.app._workflows)})
        self._begin: Frame | None = {"type": "begin", "workflow": workflow.name, "input": input}
        self._mock_loop = _MockLoop()
        self.mock(SEND_SIGNAL, lambda _: None)
        self._stand_ins = workflow.app._stand_ins

    def starting_at(self, time: datetime) -> Self:
        """Sets the time at which the run starts, and from which its clock moves on."""
        if not isinstance(time, datetime) or time.utcoffset() is None or time.timestamp() < 0:
            raise ValueError("a run starts at a time since 1970 with a zone, such as datetime(2030, 1, 31, tzinfo=UTC)")
        if self._begin is None:
            raise RuntimeError("the run has started already: call starting_at first")
        self._begin["now"] = round(time.timestamp() * 1000)
        return self

    def mock(self, what: Runnable[..., T], mock: Callable[..., T | Awaitable[T]]) -> Self:
        """Stands in for an activity, once for each attempt, or for a child workflow. It can raise, and be async."""
        if not callable(mock):
            raise TypeError("a mock is a function of the arguments, such as lambda order: 'paid'")
        self._mocks[what.name, isinstance(what, Workflow)] = what, mock
        if self._begin is None:
            self._order(type="mock", name=what.name, child=isinstance(what, Workflow))
        return self

    def calls(self, what: Runnable[..., Any]) -> list[Any]:
        """The input of each call of a mock so far: its one argument, or a dict of its arguments by name."""
        self.advance(0)
        return list(self._calls[what.name, isinstance(what, Workflow)])

    def sent(self, signal: Signal[T]) -> list[tuple[str, T]]:
        """The run's id and the payload for each time that `cx.signal` has sent this signal. No run receives it."""
        self.advance(0)
        return [
            (
                json.loads(it["run_id"]),
                unpack(signal._input, it["payload"] + SEPARATOR + it.get("hints", ""), "payload"),
            )
            for it in self._sent
            if json.loads(it["name"]) == signal.name
        ]

    def advance(self, time: Duration) -> None:
        """Moves the clock on, running all that falls due on the way."""
        self._order(type="advance", ms=milliseconds(time))

    def signal(self, signal: Signal[T], payload: T = NOTHING, *, child: str | None = None) -> None:
        """Sends a signal, to the run or to the child with that id, and runs all that follows at once."""
        self._order(type="signal", name=signal.name, payload=pack(signal._input, payload, "payload"), child_id=child)

    def update(self, update: Update[In, T], payload: In = NOTHING) -> T:
        """Sends an update, and skips time until it is answered."""
        answer = self._order(type="update", name=update.name, payload=pack(update._input, payload, "payload"))
        return unpack(update._result, answer, "update's answer")

    def query(self, query: Query[In, T], argument: In = NOTHING) -> T:
        answer = self._order(type="query", name=query.name, argument=pack(query._input, argument, "argument"))
        return unpack(query._result, answer, "query's answer")

    def cancel(self) -> None:
        """Asks the run to cancel, and runs all that follows at once."""
        self._order(type="cancel")

    def result(self) -> Out:
        """Skips time until the run ends. It raises the run's `Failure`, whose kind is `panic` for a bug."""
        return unpack(self._converter, self._order(type="result"), "run's result")

    def assert_replays(self) -> None:
        """Checks that from each point at which a crash could leave the run, a fresh copy decides what this one did."""
        self._order(type="assert_replays")

    @property
    def elapsed(self) -> timedelta:
        """How far the clock has moved."""
        return timedelta(milliseconds=self._inspect()["elapsed_ms"])

    @property
    def streamed(self) -> list[Any]:
        """The items that the workflow itself has streamed."""
        return list(self._inspect()["streamed"])

    @property
    def progress(self) -> Any:
        return self._inspect()["progress"]

    @property
    def labels(self) -> dict[str, str]:
        return dict(self._inspect()["labels"])

    def close(self) -> None:
        self._channel.close()
        self._engine.kill()
        self._engine.wait()
        self._workflows.discard_all()
        self._mock_loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _inspect(self) -> Any:
        self.advance(0)
        return json.loads(self._order(type="inspect"))

    def _order(self, **order: object) -> str:
        __tracebackhide__ = True
        if begin := self._begin:
            for activity in (it for find in self._stand_ins for it in find() if (it.name, False) not in self._mocks):
                self.mock(activity, partial(_run_itself, activity))
            self._begin = None
            self._channel.send(begin)
            for what, mock in list(self._mocks.values()):
                self.mock(what, mock)
        self._channel.send(order)
        while (frame := self._channel.receive())["type"] not in ("outcome", "trouble"):
            if frame["type"] == "mock":
                self._channel.send({"type": "done", **self._call_mock(frame)})
            else:
                with _ambient.wall_clock():
                    self._workflows.handle(frame)
        mistake, self._mistake = self._mistake, None
        if mistake or frame["type"] == "trouble":
            raise mistake or AssertionError(frame["message"])
        if "failure" in frame:
            raise load(json.loads(frame["failure"]))
        return str(frame["value"])

    def _call_mock(self, frame: Frame) -> Frame:
        what, mock = self._mocks[key := (frame["name"], frame["child"])]
        if key == (SEND_SIGNAL.name, False):
            self._sent.append({name: text for name, _, text in members(frame["input"])})
        try:
            self._calls[key].append(input := unpack(what._input, frame["input"], "input"))
            result = what._parameters.relay(mock, input)
            return succeeded(what, self._mock_loop.run(result) if inspect.isawaitable(result) else result, FORMAT)
        except BaseException as error:
            # An assertion that fails in a mock fails the test, and is no reason for another attempt.
            if isinstance(error, AssertionError) or not isinstance(error, Exception):
                self._mistake = self._mistake or error
            return failed(what, error)


class TestAttempt(Attempt):
    """An attempt for calling an activity directly, as in `charge(TestAttempt(), order)`.

    It keeps in memory what the activity stores.
    """

    __test__ = False

    def __init__(self) -> None:
        self.streamed: list[Any] = []
        self.progress: Any = None
        self._blobs: dict[str, list[bytes]] = {}
        self._uploads: defaultdict[int, list[bytes]] = defaultdict(list)
        self._downloads: dict[int, Iterator[bytes]] = {}
        key = new_id()
        step = {"run_id": "test", "run_key": key.replace("-", ""), "step": 1, "idempotency_key": key, "trace": ""}
        step |= {"format": FORMAT, "holds_until": None}
        super().__init__(
            self, {"attempt": 1, "activity": "test", "number": 1, "interruptions": 0, "checkpoint": None} | step
        )

    def next(self) -> Self:
        """Becomes the step's next attempt, with the same idempotency key and the last checkpoint."""
        self.number += 1
        self._claim = Claim(None)
        self._once_names.clear()
        self._witnesses.clear()
        return self

    def stop(self) -> None:
        """Makes `holds()` false, as a cancel would."""
        self._claim.end()

    def send(self, frame: Frame) -> None:
        """Drops the frame, since nothing watches a test's heartbeats."""

    def ask(self, attempt: int, about: Frame) -> Future[str]:
        reply: Future[str] = Future()
        answer: object = None
        match about["type"]:
            case "stream":
                self.streamed.append(json.loads(about["value"]))
            case "progress":
                self.progress = json.loads(about["value"])
            case "put_blob":
                self._uploads[about["transfer"]].append(b64decode(about["data"]))
                if about["last"]:
                    self._blobs[name := new_id()] = pieces = self._uploads.pop(about["transfer"])
                    answer = vars(Blob(name, sum(map(len, pieces))))
            case "read_blob":
                pieces = self._blobs[json.loads(about["blob"])["blob"]]
                piece = next(self._downloads.setdefault(about["transfer"], iter(pieces)), None)
                answer = b64encode(piece).decode() if piece else None
        reply.set_result(json.dumps(answer))
        return reply


class Chaos:
    """Runs workflows on real workers and a scratch database, killing the worker after each activity's effect."""

    def __init__(self, folder: Path) -> None:
        self.database = str(folder / "durable.db")
        self._durable("setup")

    def start(self, workflow: Startable[*Ts, Any], *arguments: *Ts, **options: Unpack[StartOptions]) -> str:
        """Starts a workflow or a job, and returns the run's id. It does not begin until `run` is called."""
        with self._inbox() as inbox:
            return inbox.start(workflow, *arguments, **options)

    def signal(self, run_id: str, signal: Signal[T], payload: T = NOTHING) -> None:
        with self._inbox() as inbox:
            inbox.signal(run_id, signal, payload)

    @contextmanager
    def _inbox(self) -> Iterator[Inbox]:
        """Opens the inbox. The CLI takes only plain JSON, and a value must keep its hints, as it does in production."""
        with closing(sqlite3.connect(self.database, timeout=60)) as connection, connection:
            yield Inbox(connection)

    def run(self, app: str, *options: str, same_results: bool = True, timeout: Duration = 120) -> dict[str, Any]:
        """Runs the command `app` until every run has ended, skipping timers, and returns the supervisor's report.

        It raises `AssertionError` if a run fails or stalls, or with `same_results` if an activity is not idempotent.
        """
        __tracebackhide__ = True
        command = [binary("durable-supervisor"), f"--database={self.database}", f"--app={app}", "--activity=1"]
        command += ["--chaos-at=before-commit", "--stop-when-done", "--skip-timers", "--report=json"]
        command += [f"--timeout={milliseconds(timeout)}ms", *options]
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
        ended = subprocess.run(
            command, env=_environment() | {"PATH": path}, capture_output=True, text=True, check=False
        )
        if ended.returncode:
            runs = self._durable("list", "--status=failed,stalled")
            raise AssertionError(f"{ended.stderr.splitlines()[-1]}\n{runs}\n{ended.stderr[-4000:]}")
        report = dict(json.loads(ended.stdout))
        for name, repeats in report["repeated"].items() if same_results else ():
            if repeats["different_results"] and not name.endswith(_MODEL_STEPS):
                raise AssertionError(
                    f'not idempotent: "{name}" gave a different result after a crash: use the idempotency key'
                )
        with closing(sqlite3.connect(self.database, timeout=60)) as connection:
            if left := connection.execute("SELECT action, run_id, error FROM durable_inbox").fetchone():
                raise AssertionError(
                    f"the {left[0]} for {left[1]!r} was not taken: {left[2] or 'there is no such run'}"
                )
        return report

    def result(self, run_id: str, workflow: Runnable[..., Out]) -> Out:
        from .client import Client

        self._durable("result", run_id, "--timeout=1s")
        # Only the API gives a result with its hints.
        command = [binary("durable"), f"--database={self.database}", "ui", "--listen=127.0.0.1:0", "--read-only"]
        with subprocess.Popen(command, env=_environment(), stderr=subprocess.PIPE, text=True) as server:
            try:
                addresses = (re.search(r"127\.0\.0\.1:\d+", line) for line in server.stderr or ())
                with Client(next(filter(None, addresses))[0]) as client:
                    return client.run(run_id, workflow).result()
            finally:
                server.kill()

    def _durable(self, *arguments: str) -> str:
        command = [binary("durable"), f"--database={self.database}", *arguments]
        ended = subprocess.run(command, env=_environment(), capture_output=True, encoding="utf-8", check=False)
        if ended.returncode:
            raise AssertionError(ended.stderr)
        return ended.stdout
