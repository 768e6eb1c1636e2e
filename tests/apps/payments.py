"""See README.md."""

import asyncio
import json
import os
import subprocess
import time
from typing import Any

from durable_worker import App, Attempt, Context

app = App()
leaked: list[bytes] = []


def mark(what: str, label: str, at: float | None = None) -> None:
    line = {"what": what, "label": label, "pid": os.getpid(), "attempt": 0, "key": "", "at": at or time.time()}
    with open("ledger", "a") as ledger:
        ledger.write(json.dumps(line) + "\n")


def land(order: Any, attempt: Attempt | None) -> None:
    time.sleep(order["ms"] / 1000)
    at = time.time()
    mark("charged" if attempt is None or attempt.holds() else "held back", order["id"], at)


@app.activity(name="python_charge", at_most_once=True)
async def charge(attempt: Attempt, order: Any) -> None:
    mark("charging", order["id"])
    command = ["sh", "charge.sh", order["id"], str(order["ms"] / 1000)]
    match order["how"]:
        case "process":
            await (await asyncio.create_subprocess_exec(*command)).wait()
        case "orphan":
            subprocess.run(["setsid", "--fork", "env", "-i", *command], check=True)  # noqa: ASYNC221
            while not os.access(f"landed-{order['id']}", os.F_OK):
                await asyncio.sleep(0.02)
        case how:
            await asyncio.to_thread(land, order, attempt if how == "careful" else None)


@app.activity(name="python_refund")
def refund(attempt: Attempt, order: Any) -> None:
    mark("refunded", order["id"])


@app.activity(name="python_work")
def work(attempt: Attempt, job: Any) -> None:
    mark("start", job["id"])
    attempt.sleep(job["ms"] / 1000)
    mark("end", job["id"])


@app.activity(name="python_misbehave", attempts=1, attempt_timeout=3)
async def misbehave(attempt: Attempt, how: str) -> None:
    mark(how, attempt.run_id)
    if how == "crashes":
        os._exit(3)
    elif how == "leaks":
        leaked.append(b"x" * 200_000_000)
    elif how == "lingers":
        await asyncio.to_thread(time.sleep, 600)
    else:
        time.sleep(600)  # noqa: ASYNC251


@app.activity(name="python_wait")
async def wait(attempt: Attempt, how: str) -> None:
    mark(how, attempt.run_id)
    await asyncio.sleep(600)


@app.workflow(name="python_order")
async def order(cx: Context, order: Any) -> None:
    async with cx.saga() as saga:
        step = cx.call(charge.with_options(attempt_timeout=0.2) if order["hasty"] else charge, order)
        await saga.undo_of(step, refund, order)


@app.workflow(name="python_plain")
async def plain(cx: Context, job: Any) -> None:
    await cx.call(work, job)


@app.workflow(name="python_bad")
async def bad(cx: Context, how: str) -> None:
    while how == "loops":
        pass
    await cx.call(wait if how == "waits" else misbehave, how)


app.main()
