"""An app whose runs are looked into: by their logs, by going back, and in debuggers."""

# ruff: noqa: T100

import asyncio
import logging
import os
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

from durable_worker import App, Attempt, Context, Failure, Query, Signal

app = App()
GO = Signal("go", None)
TEXT = Query("text", int, str)
log = logging.getLogger("shop")


@app.activity(attempts=2, backoff=0.01)
def talks(attempt: Attempt) -> None:
    if attempt.number == 1:
        print("no end of line", end="")
        raise RuntimeError("again")
    print("to stderr", file=sys.stderr)
    log.info("logged in %s", "an activity")
    log.debug("below every handler's level")
    for target in (lambda: log.info("from a thread"), lambda: 1 / 0):
        (thread := threading.Thread(target=target)).start()
        thread.join()
    with ThreadPoolExecutor() as pool:
        pool.submit(print, "from a pool").result()
    try:
        raise KeyError("logged")
    except KeyError:
        log.exception("with a traceback")
    traceback.print_exception(ValueError("printed"))


@app.activity
async def talks_in_tasks(attempt: Attempt) -> None:
    async def task() -> None:
        log.info("from a task")

    await asyncio.create_task(task())
    await asyncio.to_thread(log.info, "from to_thread")


@app.workflow
async def talk(cx: Context) -> None:
    print("before")
    log.info("logged in a workflow")
    await cx.call(talks)
    await cx.call(talks_in_tasks)
    await cx.receive(GO)
    print("after")


@app.activity
def text(attempt: Attempt, character: str, count: int) -> str:
    return character * count


@app.activity
def saves(attempt: Attempt, count: int) -> None:
    attempt.checkpoint("x" * count)


@app.workflow
async def repeat(cx: Context, count: int, times: int) -> str:
    cx.on_query(TEXT, lambda count: "x" * count)
    return await cx.call(text, "x", count) * times


@app.workflow
async def measure(cx: Context, given: str) -> int:
    return len(given)


@app.activity
def key(attempt: Attempt) -> str | None:
    return attempt.idempotency_key


@app.workflow
async def keys(cx: Context) -> list[str | None]:
    first, second = await cx.call(key), await cx.call(key)
    await cx.sleep(0.001)
    cx.set_progress("waiting")
    await cx.receive(GO)
    return [first, second]


def note(what: str) -> None:
    with open("ran", "a") as file:
        print(what, file=file)


@app.activity(attempts=1, attempt_timeout=3, heartbeat_timeout=3)
def stops(attempt: Attempt, number: int) -> int:
    note("def")
    breakpoint()
    attempt.heartbeat()
    return number + 1


@app.activity(attempts=1, attempt_timeout=3)
async def stops_the_loop(attempt: Attempt, number: int) -> int:
    note("async def")
    breakpoint()
    if not attempt.holds():
        raise Failure("the lease has run out")
    return number + 1


@app.workflow
async def debugged(cx: Context, number: int) -> int:
    breakpoint()
    number = await cx.call(stops, number)
    return await cx.call(stops_the_loop, number)


if __name__ == "__main__":
    kinds = {"file": lambda: logging.FileHandler("app.log"), "console": logging.StreamHandler}
    handlers = [kinds[it]() for it in os.environ.get("HANDLERS", "console").split()]
    for handler in handlers:
        handler.setLevel(logging.INFO)
    logging.basicConfig(level=logging.DEBUG, format="%(levelname)s %(message)s", handlers=handlers)
    app.main()
