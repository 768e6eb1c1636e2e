"""Wraps each way to start a task, a thread, a job or a process, so that it is added to its attempt's background.

Python does not say who started what. A pool's own threads and processes belong to no attempt: only its jobs do.
"""

import asyncio
import os
import subprocess
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar

from ._background import Background, IsRunning, current, owned_by
from ._imports import when_imported

T = TypeVar("T")

Start = Callable[..., Any]


def install(loop: asyncio.AbstractEventLoop) -> None:
    # The loop's class is wrapped, since libraries run loops of their own, and since an app may set a task factory.
    _wrap(type(loop), "create_task", _create_task)
    _wrap(asyncio, "run_coroutine_threadsafe", _submit_to_loop)
    _wrap(threading.Thread, "start", _start_thread)
    _wrap(ThreadPoolExecutor, "submit", _submit_to_threads)
    _wrap(Future, "add_done_callback", _add_callback)
    _wrap(subprocess.Popen, "__init__", _start_process)
    # uvloop starts its processes without `Popen`.
    _wrap(asyncio.subprocess.Process, "__init__", _start_process)
    for name in ("fork", "forkpty", "posix_spawn", "posix_spawnp"):
        _wrap(os, name, _spawn)
    when_imported(
        {
            "anyio._backends._asyncio": _adapt_anyio,
            "concurrent.futures.interpreter": lambda it: _wrap(it.InterpreterPoolExecutor, "submit", _submit),
            "concurrent.futures.process": lambda it: _wrap(it.ProcessPoolExecutor, "submit", _submit),
            "multiprocessing.pool": _adapt_pools,
            "multiprocessing.process": lambda it: _wrap(it.BaseProcess, "start", _start_process),
        }
    )


def _wrap(holder: object, name: str, tracked: Start) -> None:
    """Patches a function, so that calls within an attempt go to `tracked(background, original, ...)`."""
    original = getattr(holder, name)

    @wraps(original)
    def start(*arguments: Any, **named: Any) -> Any:
        if background := current():
            return tracked(background, original, *arguments, **named)
        return original(*arguments, **named)

    setattr(holder, name, start)


def _while(thing: T, is_running: Callable[[T], bool]) -> IsRunning:
    """Returns a check that holds `thing` weakly.

    Running work is held by whatever runs it. Finished work must be free to be collected, with its result.
    """
    reference = weakref.ref(thing)
    return lambda: (it := reference()) is not None and is_running(it)


def _create_task(background: Background, create: Start, /, *arguments: Any, **named: Any) -> Any:
    task = create(*arguments, **named)
    background.add(_while(task, lambda it: not it.done() and it.get_loop().is_running()))
    return task


def _submit_to_loop(background: Background, submit: Start, /, *arguments: Any, **named: Any) -> Any:
    """Tracks the coroutine from before it becomes a task, since the other loop may be busy."""
    return _add_job(background, background.run(submit, *arguments, **named))


def _start_thread(background: Background, start: Start, thread: threading.Thread) -> None:
    if thread.daemon:
        start(thread)
    else:
        background.adopt(thread)
        start(thread)
        background.add(_while(thread, threading.Thread.is_alive))


def _submit(background: Background, submit: Start, /, *arguments: Any, **named: Any) -> Any:
    with owned_by(None):
        return _add_job(background, submit(*arguments, **named))


def _submit_to_threads(
    background: Background, submit: Start, pool: object, function: Start, /, *arguments: Any, **named: Any
) -> Any:
    return _submit(background, submit, pool, partial(background.run, function), *arguments, **named)


def _add_job(background: Background, job: Future[T]) -> Future[T]:
    background.adopt(job)
    background.add(_while(job, lambda it: not it.done()))
    return job


def _add_callback(background: Background, add: Start, job: Future[T], fn: Callable[[Future[T]], object]) -> None:
    """Tracks a job's callback, which runs after the job is done. A callback on another attempt's job is ignored."""
    if not background.has_adopted(job):
        add(job, fn)
        return
    has_run = False

    def callback(job: Future[T]) -> None:
        nonlocal has_run
        try:
            background.run(fn, job)
        finally:
            has_run = True

    background.add(_while(job, lambda _: not has_run))
    add(job, callback)


def _adapt_anyio(module: Any) -> None:
    """Tracks anyio's jobs. Its threads are daemons, and go on with a job when the waiting task is cancelled."""
    # Before version 4, the module itself was the backend.
    _wrap(getattr(module, "AsyncIOBackend", module), "run_sync_in_worker_thread", _run_in_anyio)


async def _run_in_anyio(background: Background, run: Start, function: Start, /, *arguments: Any, **named: Any) -> Any:
    job: Future[None] = Future()

    def work(*given: Any) -> Any:
        if not job.set_running_or_notify_cancel():
            return None
        try:
            return function(*given)
        finally:
            job.set_result(None)

    background.add(job.running)
    try:
        return await run(work, *arguments, **named)
    finally:
        job.cancel()


def _adapt_pools(module: Any) -> None:
    _wrap(module.Pool, "__init__", _make_pool)
    _wrap(module.ApplyResult, "__init__", _give_to_pool)
    _wrap(module.IMapIterator, "__init__", _give_to_pool)
    for name in ("apply_async", "_map_async", "imap", "imap_unordered"):
        _wrap(module.ThreadPool, name, _run_in_pool)


def _make_pool(background: Background, make: Start, /, *arguments: Any, **named: Any) -> None:
    with owned_by(None):
        make(*arguments, **named)


def _run_in_pool(
    background: Background, run: Start, /, pool: object, func: Start, *arguments: Any, **named: Any
) -> Any:
    return run(pool, partial(background.run, func), *arguments, **named)


def _give_to_pool(background: Background, make: Start, job: Any, pool: Any, /, *arguments: Any, **named: Any) -> None:
    make(job, pool, *arguments, **named)
    number, unfinished, workers = job._job, pool._cache, pool._pool
    # A pool that is terminated finishes no job, though its threads go on with those that they have.
    background.add(lambda: number in unfinished and any(map(_is_alive, workers)))


def _is_alive(worker: Any) -> bool:
    return worker.is_alive() if isinstance(worker, threading.Thread) else _birth(worker.pid) is not None


def _start_process(background: Background, start: Start, process: Any, /, *arguments: Any, **named: Any) -> None:
    # This may also start a helper that all of multiprocessing shares.
    with owned_by(None):
        start(process, *arguments, **named)
    _add_process(background, process.pid)


def _spawn(background: Background, spawn: Start, /, *arguments: Any, **named: Any) -> Any:
    spawned = spawn(*arguments, **named)
    if pid := spawned[0] if isinstance(spawned, tuple) else spawned:
        _add_process(background, pid)
    return spawned


def _add_process(background: Background, pid: int) -> None:
    if birth := _birth(pid):
        background.add(lambda: _birth(pid) == birth)


def _birth(pid: int) -> bytes | None:
    """Returns when a process began, which tells it from a later one with its id, or None if it has ended."""
    try:
        # The process's name comes before these fields, and can hold anything.
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return None
    state, threads, birth = fields[0], fields[17], fields[19]
    return None if (state, threads) == (b"Z", b"1") else birth
