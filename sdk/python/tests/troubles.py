"""An app whose activities use threads, pools, processes and forks, and raise odd things."""

import asyncio
import functools
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal
from multiprocessing.pool import ThreadPool
from pathlib import Path

from durable_worker import App, Blob, Failure, RetryAfter

app = App()
threads = ThreadPoolExecutor(4)
kept = []
# A script for `sh -c`, which does what `charge` does.
CHARGE = ': > "begun-$0"; until [ -e "open-$0" ]; do sleep 0.01; done; : > "charged-$0"'


def wait_for(name):
    while not Path(name).exists():
        time.sleep(0.005)


def charge(label):
    Path(f"begun-{label}").touch()
    wait_for(f"open-{label}")
    Path(f"charged-{label}").touch()


async def acharge(label):
    Path(f"begun-{label}").touch()
    while not Path(f"open-{label}").exists():
        await asyncio.sleep(0.005)
    Path(f"charged-{label}").touch()


def start(kind, target, *arguments, **options):
    (it := kind(target=target, args=arguments, **options)).start()
    return it


@functools.cache
def processes():
    return ProcessPoolExecutor(1, multiprocessing.get_context("fork"))


@functools.cache
def pool():
    return multiprocessing.get_context("fork").Pool(1)


@functools.cache
def library_loop():
    start(threading.Thread, (loop := asyncio.new_event_loop()).run_forever, daemon=True)
    return loop


def in_fork(function, *arguments):
    if not (pid := os.fork()):
        sys.exit(function(*arguments))
    return pid


def abandon_thread_pool(label):
    with ThreadPool(1) as pool:
        pool.apply_async(charge, [label])
        wait_for(f"begun-{label}")


def in_anyio(label):
    import anyio

    return anyio.to_thread.run_sync(charge, label, abandon_on_cancel=True)


def in_asgiref(label):
    from asgiref.sync import sync_to_async

    return asyncio.wait([asyncio.create_task(sync_to_async(charge)(label))])


async def in_asyncio_subprocess(label):
    await (await asyncio.create_subprocess_exec("sh", "-c", CHARGE, label)).wait()


def start_in_uvloop(label):
    import uvloop

    loop = uvloop.new_event_loop()
    kept.extend([loop, loop.run_until_complete(asyncio.create_subprocess_exec("sh", "-c", CHARGE, label))])


AWAITED = {
    "to_thread": lambda label: asyncio.to_thread(charge, label),
    "run_in_executor": lambda label: asyncio.get_running_loop().run_in_executor(threads, charge, label),
    "anyio": in_anyio,
    "asgiref": in_asgiref,
    "asyncio_subprocess": in_asyncio_subprocess,
    "shield": lambda label: asyncio.shield(acharge(label)),
    "thread_of_a_task": lambda label: asyncio.wait([asyncio.create_task(asyncio.to_thread(charge, label))]),
}
STARTED = {
    "process_of_uvloop": start_in_uvloop,
    "thread": lambda label: start(threading.Thread, charge, label),
    "timer": lambda label: threading.Timer(0.01, charge, [label]).start(),
    "thread_of_a_thread": lambda label: start(threading.Thread, start, threading.Thread, charge, label),
    "thread_pool": lambda label: threads.submit(charge, label),
    "process_of_a_job": lambda label: threads.submit(subprocess.Popen, ["sh", "-c", CHARGE, label]),
    "callback_of_a_job": lambda label: threads.submit(time.sleep, 0.05).add_done_callback(lambda _: charge(label)),
    "process_of_a_thread_pool": lambda label: ThreadPool(1).map(subprocess.Popen, [["sh", "-c", CHARGE, label]]),
    "process_pool": lambda label: processes().submit(charge, label),
    "pool_apply": lambda label: pool().apply_async(charge, [label]),
    "pool_imap": lambda label: pool().imap(charge, [label]),
    "terminated_thread_pool": abandon_thread_pool,
    "forked_process": lambda label: start(multiprocessing.get_context("fork").Process, charge, label),
    "served_process": lambda label: start(multiprocessing.get_context("forkserver").Process, charge, label),
    "subprocess": lambda label: subprocess.Popen(["sh", "-c", CHARGE, label], start_new_session=True),
    "posix_spawn": lambda label: os.posix_spawnp("sh", ["sh", "-c", CHARGE, label], os.environ),
    "fork": lambda label: in_fork(charge, label),
    "library_loop": lambda label: asyncio.run_coroutine_threadsafe(acharge(label), library_loop()),
}


@app.activity
async def awaits(attempt, way):
    try:
        await AWAITED[way](way)
    finally:
        Path(f"left-{way}").touch()


@app.activity(attempts=1)
def starts_and_fails(attempt, way):
    STARTED[way](way)
    wait_for(f"begun-{way}")
    Path(f"left-{way}").touch()
    raise TimeoutError


@app.activity
async def gathers(attempt, label):
    async def fail():
        raise ConnectionError

    await asyncio.gather(acharge(label), fail())


@app.activity
def starts_and_returns(attempt, label):
    start(threading.Thread, charge, label)


@app.activity
async def leaves_only_idle_things(attempt):
    import anyio

    await asyncio.to_thread(int)
    await anyio.to_thread.run_sync(int)
    start(threading.Thread, threading.Event().wait, daemon=True)
    kept.extend([ThreadPoolExecutor(), ProcessPoolExecutor(1), multiprocessing.Pool(1)])
    assert kept[-3].submit(int).result() == kept[-2].submit(int).result() == kept[-1].apply(int)
    await (await asyncio.create_subprocess_exec("true")).wait()
    raise Failure("all is done")


@app.activity
async def fills_its_executor(attempt, label):
    jobs = [asyncio.get_running_loop().run_in_executor(None, charge, label) for _ in range(64)]
    Path(f"queued-{label}").touch()
    await asyncio.gather(*jobs)


@app.activity
def refund(attempt, way):
    return Path(f"charged-{way}").exists()


@app.workflow
async def pay(cx, way):
    step = cx.call(awaits if way in AWAITED else starts_and_fails, way)
    with suppress(Failure, asyncio.CancelledError):
        await step
    await cx.settled()
    return await cx.call(refund, way)


@app.activity
def marks(attempt, label):
    Path(label).touch()


@app.workflow
async def call_vendor(cx):
    return await cx.call(marks.with_options(attempts=2), "vendor")


@app.activity
async def amarks(attempt, label):
    Path(label).touch()


@app.activity
async def offloads(attempt):
    return await asyncio.to_thread(int)


@app.activity
async def blocks(attempt, label):
    async def in_a_subtask():
        charge(label)

    await asyncio.gather(in_a_subtask())


@app.activity
async def asks_holds(attempt, label):
    charge(label)
    return attempt.holds()


@app.activity
def travels(attempt, label):
    import time_machine

    with time_machine.travel(2**33):
        charge(label)
        return attempt.holds()


class Declined(Exception):
    pass


class Unprintable(Exception):
    def __str__(self):
        raise SystemExit


class Incomparable:
    def __eq__(self, other):
        raise ValueError("the truth value of an array is ambiguous")


class Odd(Failure):
    def __init__(self, **fields):
        vars(self).update(fields)


class Forgetful(RetryAfter):
    def __init__(self):
        pass


ERRORS = {
    "unprintable": Unprintable,
    "incomparable": lambda: Declined(Incomparable()),
    "kind": lambda: Odd(kind=object(), retryable=None),
    "nan": lambda: Odd(amount=float("nan"), details=float("inf")),
    "surrogate": lambda: Declined("\ud800"),
    "no_delay": Forgetful,
    "header": lambda: RetryAfter("30"),
    "decimal": lambda: RetryAfter(Decimal("1.5")),
    "date": lambda: RetryAfter("Wed, 21 Oct 2015 07:28:00 GMT"),
    "none": lambda: RetryAfter(None),
    "nan_delay": lambda: RetryAfter(float("nan")),
    "negative": lambda: RetryAfter(-1),
    "endless": lambda: RetryAfter(float("inf")),
    "exit": lambda: SystemExit(2),
    "interrupt": KeyboardInterrupt,
    "fatal_in_group": lambda: ExceptionGroup("", [OSError(), ExceptionGroup("", [Declined()])]),
    "failure_in_group": lambda: ExceptionGroup("", [RetryAfter(1), OSError(), Odd()]),
    "plain_group": lambda: ExceptionGroup("", [OSError()]),
}


@app.activity(fatal=(Declined,))
def raises(attempt, name):
    raise ERRORS[name]()


@app.activity(fatal=(Declined,))
async def raises_in_task(attempt, name):
    async def fail():
        raise ERRORS[name]()

    async with asyncio.TaskGroup() as group:
        group.create_task(fail())


@app.activity
async def upsets_the_loop(attempt):
    loop = asyncio.get_running_loop()
    loop.call_soon(sys.exit)
    await asyncio.sleep(0)
    loop.stop()
    await asyncio.sleep(0)


@app.activity
def terminates(attempt):
    children = []
    for _ in range(5):
        children.append(start(multiprocessing.get_context("fork").Process, time.sleep, 20))
        children[-1].terminate()
    os.kill(os.getpid(), signal.SIGTERM)
    return [it.join() or it.exitcode for it in children]


def fork_and(attempt, ending):
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    print("the fork speaks")
    match ending:
        case "exits":
            sys.exit(7)
        case "raises":
            raise Declined
        case "asks":
            attempt.stream("from the fork")
    return "the fork's answer"


@app.activity
def forks(attempt, ending):
    return fork_and(attempt, ending)


@app.activity
async def aforks(attempt, ending):
    return fork_and(attempt, ending)


@app.activity
async def forks_beside_a_task(attempt):
    async def fork():
        if pid := os.fork():
            await asyncio.to_thread(os.waitpid, pid, 0)

    async def note():
        Path(f"ran-{os.getpid()}").touch()

    await asyncio.gather(fork(), note())
    return len(list(Path().glob("ran-*")))


@app.activity
def inherits(attempt):
    return subprocess.check_output("cat; env; ls -l /proc/self/fd", shell=True, close_fds=False, text=True)


@app.activity
def puts(attempt, size):
    return attempt.put_blob(b"x" * size).bytes


@app.activity
def reads(attempt):
    with attempt.open_blob(Blob("name", 4)) as file:
        return file.read().decode()


if __name__ == "__main__":
    # Some libraries do this as they are imported.
    socket.setdefaulttimeout(1)
    app.main()
