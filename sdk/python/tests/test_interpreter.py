"""A real interpreter of activities. Most tests play the engine's part, so that they decide what happens when."""

import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import time
from base64 import b64decode, b64encode
from contextlib import contextmanager

import pytest
import troubles
from conftest import until

from durable_worker import RetryAfter

FAR = 2**50


class Engine:
    def __init__(self, folder, connection):
        self.folder, self.connection, self.reader = folder, connection, connection.makefile("rb")
        self.numbers, self.unread = itertools.count(1), []
        connection.settimeout(30)
        self.next("hello")
        self.send("welcome", version=3)

    def send(self, type, **fields):
        body = json.dumps({"type": type, **fields}).encode()
        self.connection.sendall(len(body).to_bytes(4) + body)

    def find(self, type, attempt=None):
        return [it for it in self.unread if (it["type"], it.get("attempt")) == (type, attempt)]

    def next(self, type, attempt=None):
        while not (found := self.find(type, attempt)):
            self.unread.append(json.loads(self.reader.read(int.from_bytes(self.reader.read(4)))))
        self.unread.remove(found[0])
        return found[0]

    def offer(self, activity, input=None, begin_by=FAR, holds_until=None):
        step = {"run_id": "run", "run_key": "00", "step": 1, "idempotency_key": "key", "trace": "", "format": 3}
        past = {"number": 1, "interruptions": 0, "checkpoint": None}
        times, attempt = {"begin_by": begin_by, "holds_until": holds_until}, next(self.numbers)
        self.send("attempt", attempt=attempt, activity=activity, input=json.dumps(input), **step, **past, **times)
        return attempt

    def run(self, activity, input=None):
        return self.next("done", self.offer(activity, input))

    def value(self, attempt):
        done = self.next("done", attempt)
        assert "failure" not in done
        return json.loads(done["value"].partition("\x1e")[0])

    def has(self, name):
        return (self.folder / name).exists()

    def wait_for(self, name):
        until(f"there is {name}", lambda: self.has(name))

    def open(self, label):
        (self.folder / f"open-{label}").touch()


@contextmanager
def interpreter(folder):
    (folder / "tmp").mkdir()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("")
        listener.listen()
        listener.settimeout(30)
        ours = {"DURABLE_INTERPRETER": "activities", "DURABLE_SOCKET": "@" + listener.getsockname()[1:].decode()}
        environment = os.environ | ours | {"TMPDIR": str(folder / "tmp")}
        command = [sys.executable, troubles.__file__]
        with subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, process_group=0) as it:
            try:
                with listener.accept()[0] as connection:
                    yield Engine(folder, connection)
            finally:
                os.killpg(it.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with interpreter(tmp_path_factory.mktemp("interpreter")) as engine:
        yield engine


def now():
    return time.time_ns() // 1_000_000


def assert_lingers_until_charged(engine, attempt, label):
    try:
        assert engine.next("done", attempt).get("lingers")
        engine.run("offloads")
        assert not engine.find("over", attempt)
    finally:
        engine.open(label)
    engine.next("over", attempt)
    assert engine.has(f"charged-{label}")


@pytest.mark.parametrize("way", troubles.AWAITED)
def test_a_stopped_attempt_is_over_when_what_it_awaited_is(engine, way):
    attempt = engine.offer("awaits", way)
    engine.wait_for(f"begun-{way}")
    engine.send("stop", attempt=attempt)
    assert_lingers_until_charged(engine, attempt, way)


@pytest.mark.parametrize("way", troubles.STARTED)
def test_a_failed_attempt_is_over_when_what_it_started_is(engine, way):
    assert_lingers_until_charged(engine, engine.offer("starts_and_fails", way), way)


def test_a_failed_attempt_is_over_when_what_gather_left_behind_is(engine):
    assert_lingers_until_charged(engine, engine.offer("gathers", "gather"), "gather")


def test_what_follows_a_step_waits_for_its_charge_on_real_workers(world):
    ways = ["to_thread", "asyncio_subprocess", "thread", "process_pool"]
    with world.serving(f"python {troubles.__file__}"):
        for way in ways:
            world.run("durable", "start", "pay", json.dumps(way), f"--id={way}")
            until("it has begun", (world.folder / f"begun-{way}").exists)
            if way in troubles.AWAITED:
                world.run("durable", "cancel", way)
            until("its function has ended", (world.folder / f"left-{way}").exists)
            assert "still running" in world.run("durable", "result", way, "--timeout=300ms", code=75)
            (world.folder / f"open-{way}").touch()
            assert world.run("durable", "result", way, "--timeout=60s") == "true\n"


def test_a_success_waits_for_nothing(engine):
    assert not engine.run("starts_and_returns", "success").get("lingers")
    engine.open("success")


def test_idle_pools_daemons_and_a_neighbours_jobs_do_not_linger(engine):
    neighbour = engine.offer("fills_its_executor", "neighbour")
    done = engine.run("leaves_only_idle_things")
    engine.open("neighbour")
    assert "all is done" in done["failure"] and not done.get("lingers")
    engine.value(neighbour)


def test_the_blocked_jobs_of_one_attempt_starve_no_other(engine):
    full = engine.offer("fills_its_executor", "full")
    engine.wait_for("queued-full")
    try:
        assert engine.value(engine.offer("offloads")) == 0
    finally:
        engine.open("full")
    engine.value(full)


@pytest.mark.parametrize("renewed", [False, True])
def test_holds_reads_the_clock_and_takes_in_a_newer_lease(engine, renewed):
    label = f"lease-{renewed}"
    attempt = engine.offer("asks_holds", label, holds_until=now() - 1)
    engine.wait_for(f"begun-{label}")
    if renewed:
        engine.send("lease", attempts=[[0, None], [attempt, FAR]])
    engine.open(label)
    done = engine.next("done", attempt)
    assert (json.loads(done["value"]), done.get("lapsed", False)) == (renewed, not renewed)


def test_a_faked_clock_neither_ends_a_lease_nor_declines_an_attempt(engine):
    traveller = engine.offer("travels", "travel", holds_until=now() + 600_000)
    engine.wait_for("begun-travel")
    try:
        engine.value(engine.offer("marks", "meanwhile", begin_by=now() + 600_000))
    finally:
        engine.open("travel")
    assert engine.value(traveller) is True


@pytest.mark.parametrize("activity", ["marks", "amarks"])
def test_an_attempt_that_is_too_late_to_begin_runs_nothing(engine, activity):
    attempt = engine.offer(activity, f"late-{activity}", begin_by=(due := now() - 1))
    engine.run(activity, "in-time")
    assert not engine.has(f"late-{activity}")
    assert engine.next("declined", attempt)["now"] > due


def test_a_blocked_loop_begins_nothing_answers_no_ping_and_says_where_it_is(engine):
    blocker = engine.offer("blocks", "loop")
    engine.wait_for("begun-loop")
    behind = engine.offer("amarks", "behind", begin_by=now() + 200)
    engine.send("ping")
    try:
        assert "in in_a_subtask\n    charge(label)" in engine.next("log", blocker)["text"]
        assert engine.next("blocked", blocker)["unaffected"] == []
        assert engine.find("begun", blocker) and not engine.find("begun", behind) and not engine.find("pong")
    finally:
        engine.open("loop")
    engine.next("pong")
    engine.next("declined", behind)
    assert not engine.has("behind") and not engine.find("log", blocker)


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


@pytest.mark.parametrize("activity", ["raises", "raises_in_task"])
@pytest.mark.parametrize(
    ("name", "kind", "retryable", "delay"),
    [
        ("unprintable", "Unprintable", True, None),
        ("incomparable", "Declined", False, None),
        ("kind", "Odd", False, None),
        ("nan", "Odd", False, None),
        ("surrogate", "Declined", False, None),
        ("no_delay", "Forgetful", True, None),
        ("header", "error", True, 30_000),
        ("decimal", "error", True, 1500),
        ("date", "error", True, None),
        ("none", "error", True, None),
        ("nan_delay", "error", True, None),
        ("negative", "error", True, 0),
        ("endless", "error", True, 10**15),
        ("exit", "SystemExit", True, None),
        ("interrupt", "KeyboardInterrupt", True, None),
        ("fatal_in_group", "Declined", False, None),
        ("failure_in_group", "Odd", False, None),
        ("plain_group", "ExceptionGroup", True, None),
    ],
)
def test_an_attempt_ends_whatever_it_raises(engine, activity, name, kind, retryable, delay):
    done = engine.run(activity, name)
    failure = json.loads(done["failure"], parse_constant=refuse_constant)
    if (activity, name) == ("raises_in_task", "unprintable"):
        kind = "ExceptionGroup"
    assert (failure["kind"], failure["retryable"], done["retry_after_ms"]) == (kind, retryable, delay)


def test_waiting_as_told_spends_no_attempt(durable):
    delays = [30] * 7

    def vendor(_):
        if delays:
            raise RetryAfter(delays.pop())
        return "done"

    run = durable(troubles.call_vendor).mock(troubles.marks, vendor)
    assert (run.result(), run.elapsed.total_seconds()) == ("done", 210)


def test_an_exit_in_a_callback_and_a_stop_of_the_loop_end_nothing(engine):
    assert engine.value(engine.offer("upsets_the_loop")) is None


def test_a_fork_dies_of_sigterm_and_the_interpreter_does_not(engine):
    assert engine.value(engine.offer("terminates")) == [-signal.SIGTERM] * 5


@pytest.mark.parametrize("activity", ["forks", "aforks"])
@pytest.mark.parametrize(("ending", "code"), [("returns", 0), ("exits", 7), ("raises", 1), ("asks", 1)])
def test_a_fork_exits_and_sends_no_frame(engine, activity, ending, code):
    attempt = engine.offer(activity, ending)
    assert engine.value(attempt) == code
    assert [it["type"] for it in engine.unread if it.get("attempt") == attempt] == ["begun"]


def test_a_fork_runs_no_other_work_of_the_loop(engine):
    assert engine.value(engine.offer("forks_beside_a_task")) == 1


def test_a_child_inherits_neither_the_socket_nor_its_name(engine):
    seen = engine.value(engine.offer("inherits"))
    assert "socket:" not in seen and "DURABLE_SOCKET" not in seen


@pytest.mark.parametrize(("size", "pieces"), [(0, [0]), (2**20, [2**20]), (2**20 + 1, [2**20, 1])])
def test_a_blob_is_put_in_pieces_with_no_file(engine, size, pieces):
    attempt = engine.offer("puts", size)
    for place, piece in enumerate(pieces, 1):
        ask = engine.next("ask", attempt)
        assert not list(engine.folder.glob("tmp/durable*"))
        assert (len(b64decode(ask["about"]["data"])), ask["about"]["last"]) == (piece, place == len(pieces))
        blob = {"blob": "name", "bytes": size} if ask["about"]["last"] else None
        engine.send("reply", ask=ask["ask"], value=json.dumps(blob))
    assert engine.value(attempt) == size


def test_a_blob_is_read_into_a_file_with_no_name(engine):
    before, attempt = os.listdir(engine.folder / "tmp"), engine.offer("reads")
    for piece in (b"ab", b"cd", None):
        ask = engine.next("ask", attempt)
        assert os.listdir(engine.folder / "tmp") == before
        engine.send("reply", ask=ask["ask"], value=json.dumps(piece and b64encode(piece).decode()))
    assert engine.value(attempt) == "abcd"
