"""The conformance app: see sdk/conformance/README.md."""

import asyncio
import itertools
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from durable_worker import Activity, App, Failure, Limit, Query, RetryAfter, Signal, TimedOut, Update

app = App()
A, B, ADD, TOTAL = Signal("a", int), Signal("b", int), Update("add", int, int), Query("total", None, int)
nobody = Activity("nobody", Any, Any)
kept, rolls = [], itertools.count()


class Declined(Exception):
    def __init__(self, code):
        super().__init__(f"declined with {code}")
        self.code = code


def mark(what, label):
    with open("marks", "a") as marks:
        marks.write(f"{what} {label} {os.getpid()} {time.time()}\n")


@app.lifespan
def lifespan():
    mark("hook", "start")
    yield
    mark("hook", "stop")


@app.around_attempt
def around(attempt):
    try:
        yield
    except Declined:
        mark("hook", "declined")
        raise


@app.activity(attempts=3, backoff=0.01)
def echo(attempt, value):
    return value


@app.activity
async def fail(attempt, value):
    raise Failure("it was asked to")


@app.activity(attempts=2, backoff=0.01)
def act(attempt, job):
    """Marks its start and its end, and between them does what `job["do"]` says."""
    label = result = job["label"]
    mark("start", label)
    try:
        match job.get("do"):
            case "hold":
                while not Path(f"open-{label}").exists():
                    attempt.sleep(0.005)
            case "stubborn":
                while not Path(f"open-{label}").exists():
                    time.sleep(0.005)
            case "spawn":
                mark("spawned", subprocess.Popen(["setsid", "sleep", "600"]).pid)
                attempt.sleep(600)
            case "nap":
                time.sleep(job["ms"] / 1000)
            case "die":
                os.write(2, b"last words\n")
                os._exit(3)
            case "print":
                print("printed", label)
                os.write(1, b"raw \xff\x00\x1b[31m\n")
            case "raise":
                raise Declined(51) from ValueError("no funds")
            case "later" if attempt.last_checkpoint(Any) is None:
                attempt.checkpoint({"page": 3})
                raise RetryAfter(0.02)
            case "later":
                result = attempt.last_checkpoint(Any)
            case "stream":
                attempt.stream("one")
                attempt.set_progress(50)
                attempt.heartbeat()
                attempt.stream({"two": 2})
            case "blob":
                with attempt.open_blob(attempt.put_blob(b"\xff" * 5_000_000)) as file:
                    result = file.read().count(b"\xff")
            case "huge":
                result = "x" * 40_000_000
            case "grow":
                kept.append(b"x" * 200_000_000)
            case "dice":
                result = random.random()
            case "key":
                result = attempt.idempotency_key
    finally:
        mark("end", label)
    return result


@app.activity(limit=Limit("one-each", concurrency_per_key=1), limit_key=lambda job: job["key"])
def limited(attempt, job):
    return act(attempt, job)


ACTS = {
    None: act,
    "at_most_once": act.with_options(attempts=1, at_most_once=True),
    "hasty": act.with_options(attempts=1, attempt_timeout=0.3),
    "limited": limited,
}
CALLS = {"echo": echo, "fail": fail, "nobody": nobody}


async def follow(cx, node):
    [(kind, it)] = node.items()
    match kind:
        case "echo" | "fail" | "nobody":
            return await cx.call(CALLS[kind], it)
        case "sleep":
            return await cx.sleep(it / 1000)
        case "receive":
            return await cx.receive(A)
        case "update":
            number, reply = await cx.receive_update(ADD)
            reply.send(number + await cx.receive(A))
            return number
        case "seq":
            return [await follow(cx, each) for each in it]
        case "all":
            return await cx.all(follow(cx, each) for each in it)
        case "any":
            return await cx.any(follow(cx, each) for each in it)
        case "some":
            return await cx.some(it[0], (follow(cx, each) for each in it[1]))
        case "race":
            return await cx.race(follow(cx, it[0]), follow(cx, it[1]))
        case "timeout":
            try:
                return await cx.timeout(it[0] / 1000, follow(cx, it[1]))
            except TimedOut:
                return "late"
        case "try":
            try:
                return await follow(cx, it)
            except Failure as failure:
                return failure.kind
            except asyncio.CancelledError:
                return "cancelled"
        case "shield":
            return await cx.shield(follow(cx, it))
        case "saga":
            async with cx.saga() as saga:
                for place, each in enumerate(it):
                    [(name, value)] = each.items()
                    if name in CALLS:
                        await saga.undo_of(cx.call(CALLS[name], value), echo, f"undo {place}")
                    else:
                        saga.undo(echo, f"undo {place}")
                        await follow(cx, each)
            return "kept"
        case "child":
            return await cx.child(script, it[2], id=it[0], on_parent_close=it[1])
        case "cancel_child":
            child = cx.child(script, it[1], id=it[0])
            await cx.receive(A)
            return await child.cancel()
        case "settled":
            return await cx.settled()
        case "values":
            cx.now(), cx.random(), cx.uuid()
            cx.set_label("seen", "yes")
            cx.set_progress(it)
            cx.stream(it)
            return cx.record("kept", Any, lambda: it)
        case "changed":
            return cx.changed(it)
        case "handle":
            return await handle(cx, it)
        case "continue":
            await cx.continue_as_new(it)
        case "raise":
            raise Failure("it was asked to", kind=it)
        case "bug":
            raise KeyError("a bug")

        case "act":  # The activity above, with the options that `as` names.
            return await cx.call(ACTS[it.get("as")], it)
        case "check":  # The same, and it is a bug to be given another step's result.
            assert await cx.call(act, it) == it["label"]
        case "call":  # An activity that is known only by its name.
            return await cx.call(Activity(it[0], Any, Any), it[1])
        case "spin":
            while True:
                pass
        case "foreign":
            await asyncio.to_thread(print)  # not durable
        case "print":
            print(it)
        case "finally":
            try:
                return await follow(cx, it)
            finally:
                await cx.call(act, {"label": "finally"})
        case "dice":
            # `random` gives the same in both copies, and a count that the module keeps does not.
            return await cx.call(echo, next(rolls))
        case "catch":
            try:
                return await follow(cx, it)
            except Declined as declined:
                return [declined.code, str(declined), str(declined.__cause__)]
        case "edition":  # One more step in the second edition of the code.
            return await cx.call(echo, 2) if EDITION == 2 else None


async def handle(cx, goal):
    total = 0

    def count(number):
        nonlocal total
        total += number

    async def add(number):
        if number < 0:
            raise Failure("it was asked to", kind="negative")
        count(number)
        await cx.call(echo, number)
        return total

    cx.on_query(TOTAL, lambda _: total)
    cx.on_signal(B, count)
    cx.on_update(ADD, add)
    await cx.until(lambda: total >= goal)
    await cx.handlers_idle()
    return total


@app.workflow
async def script(cx, node):
    return await follow(cx, node)


EDITION = 1
if EDITION == 3:
    sys.exit("this edition is broken")
if "TICKS" in os.environ:
    app.schedule("tick", script, {"echo": "tick"}, every=0.2)
app.main()
