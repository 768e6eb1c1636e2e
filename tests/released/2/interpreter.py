"""An app with no SDK, which speaks version 1 of the frames. It stands for every released SDK, so never change it."""

import json
import os
import socket
import sqlite3
import tempfile
from contextlib import closing

channel = socket.socket(fileno=0).makefile("rwb")
DECLINED = json.dumps(
    {"kind": "Declined", "message": "no", "details": None, "retryable": False, "origin": {"stack": "here"}}
)
DOWN = json.dumps({"kind": "Down", "message": "later", "details": None, "retryable": True})
OPTIONS = {"attempts": 3, "backoff_ms": 1, "max_backoff_ms": 2, "retry_for_ms": 900_000, "no_overlap": True}
OPTIONS |= {"attempt_timeout_ms": 900_000, "heartbeat_timeout_ms": 900_000, "deadline_ms": 900_000}
LIMIT = {"name": "shared", "concurrency": 9, "rate": "99/s", "concurrency_per_key": 9, "rate_per_key": "99/s"}
SCHEDULE = {"name": "leap", "workflow": "again", "input": "3", "cron": "0 0 29 2 *", "timezone": "Europe/Paris"}
SCHEDULE |= {"overlap": "skip", "catch_up": "none", "priority": 1}


def send(type, **fields):
    data = json.dumps({"type": type, **fields}).encode()
    channel.write(len(data).to_bytes(4) + data)
    channel.flush()


def receive():
    if not (length := channel.read(4)):
        raise SystemExit
    return json.loads(channel.read(int.from_bytes(length)))


def ask(type, **fields):
    send("ask", about={"type": type, **fields})
    reply = receive()
    assert reply["type"] == "reply", reply
    return json.loads(reply["value"])


def wait(number, type, **fields):
    send("wait", wait=number, on={"type": type, **fields})
    while (frame := (yield))["type"] != "resolve":
        assert json.loads(frame["failure"])["kind"] == "cancelled"
    assert frame["wait"] == number, frame
    return frame


def everything(start):
    assert (start["run_id"], start["input"]) == ("everything", "1")
    send("on_query", name="echo")
    send("log", text="it has begun")
    assert [type(ask(name)) for name in ("now", "random", "uuid")] == [int, int, str]
    if not ask("recall", name="lucky"):
        ask("record", name="lucky", value="7")
    assert ask("changed", name="new") and not ask("has_signal", name="never")
    assert not (ask("progress", value="1") or ask("stream", value="1") or ask("label", name="shop", value="7"))
    call = {"name": "work", "input": "2", "options": OPTIONS, "limit_key": "key"}
    send("shield")
    assert (yield from wait(1, "activity", **call))["value"] == '"bytes"'
    send("unshield")
    send("undo", saga=1, call={"name": "decline", "input": "null"}, of=1)
    send("keep", saga=1)
    child = yield from wait(2, "child", name="again", input="3", id="child", on_parent_close="abandon")
    assert child["value"] == "3"
    yield from wait(3, "sleep", ms=1)
    yield from wait(4, "sleep_until", unix_ms=1)
    send("wait", wait=5, on={"type": "sleep", "ms": 86_400_000})
    send("drop", wait=5)
    yield from wait(6, "settled")
    assert (yield from wait(7, "signal", name="go"))["value"] == "5"
    update = yield from wait(8, "update", name="double")
    send("answer", key=update["key"], value=str(2 * int(update["value"])))
    options = {"at_most_once": True, "stall_when_exhausted": False}
    failure = (yield from wait(9, "activity", name="decline", input="null", options=options))["failure"]
    assert json.loads(failure)["origin"]["stack"] == "here"
    send("undo", saga=2, call={"name": "decline", "input": "1"})
    assert (yield from wait(10, "unwind", saga=2, cause=failure))["value"] == "null"
    send("return", value='"all is well"')


def again(start):
    yield from wait(1, "sleep", ms=0)
    if start["input"] == "3":
        send("return", value="3")
    else:
        send("continue", input=str(int(start["input"]) + 1))


def bug(start):
    send("bug", failure=DECLINED)
    yield


def foreign(start):
    send("not_durable", message="it did I/O")
    yield


def stuck(start):
    send("return", failure=(yield from wait(1, "activity", name="hang", input="null"))["failure"])


def serve_workflows():
    copies = {}
    while frame := receive():
        if frame["type"] == "start":
            copies[frame["copy"]] = WORKFLOWS[frame["workflow"]](frame)
            next(copies[frame["copy"]], None)
        elif frame["type"] == "query":
            send("return", value=frame["argument"])
        elif frame["type"] == "forget":
            del copies[frame["copy"]]
        else:
            try:
                copies[frame["copy"]].send(frame)
            except StopIteration:
                pass
        send("idle")


def work(frame):
    def ask(type, **fields):
        send("ask", attempt=frame["attempt"], ask=1, about={"type": type, **fields})
        reply = receive()
        assert (reply["type"], reply["ask"]) == ("reply", 1), reply
        return reply["value"]

    assert (frame["input"], frame["run_id"], frame["interruptions"]) == ("2", "everything", 0)
    assert len(frame["idempotency_key"]) == 36 and not frame.get("trace")
    if frame["number"] == 1:
        ask("checkpoint", value="50")
        return {"failure": DOWN, "retry_after_ms": 1, "stalls": False}
    assert frame["checkpoint"] == "50"
    send("heartbeat", attempt=frame["attempt"])
    ask("progress", value="2")
    ask("stream", value="2")
    with closing(sqlite3.connect("durable.db", timeout=60)) as database, database:
        row = (bytes.fromhex(frame["run_key"]), frame["step"], "write", "1")
        database.execute("INSERT INTO durable_once (run_key, step, name, result) VALUES (?, ?, ?, ?)", row)
    with tempfile.NamedTemporaryFile("w") as given, tempfile.NamedTemporaryFile("r") as got:
        print("bytes", end="", file=given, flush=True)
        ask("read_blob", blob=ask("put_blob", path=given.name), path=got.name)
        return {"value": json.dumps(got.read())}


def serve_activities():
    while frame := receive():
        attempt = frame["attempt"]
        if frame["type"] == "stop":
            send("log", attempt=attempt, text="it was told to stop")
            send("done", attempt=attempt, value="null")
        elif frame["activity"] == "hang":
            send("log", attempt=attempt, text="it is stuck")
        elif frame["activity"] == "work":
            send("done", attempt=attempt, **work(frame))
        else:
            send("done", attempt=attempt, **({"failure": DECLINED} if frame["input"] == "null" else {"value": "1"}))


WORKFLOWS = {it.__name__: it for it in (everything, again, bug, foreign, stuck)}
activities = [
    {"name": "work", "options": OPTIONS, "limit": LIMIT, "keyed": True},
    {"name": "decline"},
    {"name": "hang"},
]
has = {"workflows": list(WORKFLOWS), "activities": activities, "schedules": [SCHEDULE], "sources": [__file__]}
send("hello", versions=[1, 1], pid=os.getpid(), slots=1, **has)
assert receive()["version"] == 1
serve_workflows() if os.environ["DURABLE_INTERPRETER"] == "workflows" else serve_activities()
