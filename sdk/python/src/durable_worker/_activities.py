"""An interpreter of activities. One thread reads frames, so an attempt that blocks holds up no other kind of work."""

import asyncio
import contextvars
import inspect
import itertools
import json
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Any

from . import _awaiting, _background, _claim, _forks, _output, _tracking
from ._attempt import Attempt
from ._channel import Channel, Frame
from ._contracts import Activity
from ._debugging import Debugging
from ._failure import Mismatch, Stall, dump, load
from ._outcomes import failed, succeeded
from ._threads import Threads
from ._variables import isolated
from ._watchdog import Watchdog

Hook = Callable[..., Any]

_SWALLOWED: Frame = {"failure": dump(RuntimeError("a hook swallowed the error: raise it again"), retryable=True)}


class _Job:
    """An attempt, with what the interpreter keeps for it until it is over."""

    task: asyncio.Task[None] | None = None

    def __init__(self, engine: "Activities", activity: Activity[Any, Any], frame: Frame) -> None:
        self.id: int = frame["attempt"]
        self.begin_by: int = frame["begin_by"]
        self.activity, self.attempt, self._text = activity, Attempt(engine, frame), frame["input"]
        self.lines = _output.Lines(partial(engine.log, self.id))
        self.background = _output.Background(self.lines)
        self._unawaited: dict[object, str] = {}

    def enter(self) -> None:
        """Attributes to this attempt whatever the current context prints or starts from now on."""
        _output.current.set(self.lines)
        _background.owner.set(self.background)
        _awaiting.unawaited.set(self._unawaited)
        if self.attempt._claim.has_ended:
            raise asyncio.CancelledError

    def call(self) -> Any:
        try:
            input = self.activity._input.decode(self._text, f"input of {self.activity.name!r}", self.attempt._format)
        except ValueError as error:
            raise Mismatch(error) from None
        return self.activity._invoke(self.attempt, input)

    def succeed(self, result: object) -> Frame:
        for message in list(self._unawaited.values()):
            raise Stall(f"{message}, and run durable retry")
        return succeeded(self.activity, result, self.attempt._format)

    def cancel(self) -> None:
        if self.task:
            self.task.cancel()


class Activities:
    def __init__(self, channel: Channel, activities: Mapping[str, Activity[Any, Any]], hooks: Sequence[Hook]) -> None:
        self._channel, self._activities, self._hooks = channel, activities, hooks
        self._plain_hooks = [hook for hook in hooks if inspect.isgeneratorfunction(hook)]
        self._async_names = {name for name, it in activities.items() if inspect.iscoroutinefunction(it.function)}
        self._variables = contextvars.copy_context()
        self._sending = threading.RLock()
        self._jobs: dict[int, _Job] = {}
        self._asked: dict[int, Future[str]] = {}
        self._asks = itertools.count()
        self._debugging = Debugging(self.send)

    def serve(self, lifespans: Sequence[Hook], hello: Frame) -> None:
        with asyncio.Runner() as runner:
            self._loop = loop = runner.get_loop()
            loop.set_default_executor(_background.DefaultExecutor(thread_name_prefix="asyncio"))
            _tracking.install(loop)
            _forks.leave_behind(loop)
            serving = loop.create_task(self._serve(lifespans, hello))
            while not serving.done():
                # Any task can end this call, by exiting or by stopping the loop. Whoever awaits it gets its exception.
                with suppress(SystemExit, KeyboardInterrupt, RuntimeError), _forks.exits_here:
                    loop.run_until_complete(serving)
            serving.result()

    async def _serve(self, lifespans: Sequence[Hook], hello: Frame) -> None:
        async with AsyncExitStack() as stack:
            await _enter(stack, lifespans)
            self._threads = Threads()
            pong = partial(self.send, {"type": "pong"})
            self._watchdog = Watchdog(self._loop, pong, self._tell_blocked, self._debugging)
            self._debugging.welcome(self._channel.greet(hello))
            self._debugging.prepare()
            closed: Future[None] = Future()
            threading.Thread(target=self._read, args=[closed], name="frames", daemon=True).start()
            with suppress(EOFError, ConnectionError):
                await asyncio.wrap_future(closed)

    def _read(self, closed: Future[None]) -> None:
        try:
            while True:
                self._start([job for frame in self._channel.receive_all() if (job := self._handle(frame))])
        except BaseException as error:
            closed.set_exception(error)

    def _handle(self, frame: Frame) -> _Job | None:
        """Handles one frame, and returns the new job if the frame starts an attempt."""
        match frame["type"]:
            case "attempt":
                self._debugging.prepare()
                self._jobs[frame["attempt"]] = new = _Job(self, self._activities[frame["activity"]], frame)
                return new
            case "stop" if job := self._jobs.get(frame["attempt"]):
                job.attempt._claim.end()
                if job.task:
                    self._loop.call_soon_threadsafe(job.cancel)
            case "lease":
                for number, until in frame["attempts"]:
                    if job := self._jobs.get(number):
                        job.attempt._claim.renew(until)
            case "ping":
                self._watchdog.ping()
            case "reply" if (reply := self._asked.pop(frame["ask"])).set_running_or_notify_cancel():
                if "failure" in frame:
                    reply.set_exception(load(json.loads(frame["failure"])))
                else:
                    reply.set_result(frame["value"])
        return None

    def send(self, *frames: Frame) -> bool:
        """Sends frames to the engine, and returns whether they were written to the socket."""
        with self._sending:
            for frame in frames:
                self._channel.put(frame)
            try:
                self._channel.flush()
            except ConnectionError:
                return False
        return True

    def _tell_blocked(self, context: contextvars.Context) -> None:
        """Tells the engine which attempt is blocking the loop, and which attempts are unaffected."""
        jobs, lines = list(self._jobs.values()), context.get(_output.current)
        blocker = next((job.id for job in jobs if job.lines is lines), None)
        in_threads = [job.id for job in jobs if job.activity.name not in self._async_names]
        self.send({"type": "blocked", "attempt": blocker, "unaffected": in_threads})

    def log(self, attempt: int, text: str) -> None:
        self.send({"type": "log", "attempt": attempt, "text": text})

    def ask(self, attempt: int, about: Frame) -> Future[str]:
        ask = next(self._asks)
        reply = self._asked[ask] = Future[str]()
        self.send({"type": "ask", "attempt": attempt, "ask": ask, "about": about})
        return reply

    def _start(self, jobs: list[_Job]) -> None:
        """Starts jobs. Those that arrive together share one write, or one wake-up of the loop."""
        if on_loop := [job for job in jobs if job.activity.name in self._async_names]:
            self._loop.call_soon_threadsafe(self._start_tasks, on_loop)
        if on_threads := [job for job in jobs if job.activity.name not in self._async_names]:
            for job in self._begin(on_threads):
                try:
                    self._threads.start(partial(isolated(self._variables).run, self._run, job))
                except RuntimeError:
                    # The system has no thread to give, and the attempts that have one must go on.
                    self._decline(job, _claim.now())

    def _start_tasks(self, jobs: list[_Job]) -> None:
        for job in jobs:
            self._loop.create_task(self._run_async(job), context=isolated(self._variables))

    def _begin(self, jobs: list[_Job]) -> list[_Job]:
        """Reports the jobs as begun, and returns those that are in time to run.

        The engine offers late jobs elsewhere, so the clock is read only after the write.
        """
        is_told = self.send(*[{"type": "begun", "attempt": job.id} for job in jobs])
        now, begun = _claim.now(), []
        for job in jobs:
            if is_told and now <= job.begin_by:
                begun.append(job)
            else:
                self._decline(job, now)
        return begun

    def _decline(self, job: _Job, now: int) -> None:
        del self._jobs[job.id]
        self.send({"type": "declined", "attempt": job.id, "now": now})

    def _run(self, job: _Job) -> None:
        outcome = _SWALLOWED
        try:
            job.enter()
            with ExitStack() as stack:
                for hook in self._plain_hooks:
                    stack.enter_context(contextmanager(hook)(job.attempt))
                with _forks.exits_here:
                    result = job.call()
                outcome = job.succeed(result)
            job.attempt._check_commits()
        except BaseException as error:
            outcome = failed(job.activity, error)
        self._finish(job, outcome)

    async def _run_async(self, job: _Job) -> None:
        if not self._begin([job]):
            return
        # Only a task that has begun is cancelled, since any other would not report its end.
        job.task, outcome = asyncio.current_task(), _SWALLOWED
        try:
            job.enter()
            async with AsyncExitStack() as stack:
                await _enter(stack, self._hooks, job.attempt)
                with _forks.exits_here:
                    result = await job.call()
                outcome = job.succeed(result)
            if job.attempt._witnesses:
                await asyncio.to_thread(job.attempt._check_commits)
        except BaseException as error:
            outcome = failed(job.activity, error)
        job.task = None
        self._finish(job, outcome)

    def _finish(self, job: _Job, outcome: Frame) -> None:
        claim, done = job.attempt._claim, {"type": "done", "attempt": job.id, **outcome}
        lingers = ("failure" in outcome or claim.has_ended) and job.background.is_running()
        if lingers or claim.has_lapsed:
            done |= {"lingers": lingers, "lapsed": claim.has_lapsed}
        claim.end()
        job.lines.flush()
        job.attempt._witnesses.clear()
        job.background.executor = None
        del self._jobs[job.id]
        self.send(done)
        if lingers:
            # If no thread can start, the engine replaces this interpreter once it has timed out waiting.
            with suppress(RuntimeError):
                threading.Thread(target=self._linger, args=[job], name="lingering", daemon=True).start()

    def _linger(self, job: _Job) -> None:
        job.background.wait()
        job.lines.flush()
        self.send({"type": "over", "attempt": job.id})


async def _enter(stack: AsyncExitStack, hooks: Sequence[Hook], *arguments: object) -> None:
    for hook in hooks:
        if inspect.isasyncgenfunction(hook):
            await stack.enter_async_context(asynccontextmanager(hook)(*arguments))
        else:
            stack.enter_context(contextmanager(hook)(*arguments))
