"""asyncio's own tools do the same on every replay, and behave as they read."""

import asyncio
import gc
import os
import random
import socket
import subprocess
import threading
import time
from datetime import timedelta
from pathlib import Path

import httpx
import pytest

from durable_worker import App, Failure, Signal, Update

GO = Signal("go", int)
ASK = Update("ask", int, int)
steps = App()


@steps.activity(attempts=1)
def echo(attempt, value):
    return value


@pytest.fixture
def run(durable):
    """Makes a run of a function, and checks afterwards that it replays."""
    made = []

    def make(function, mock=lambda value: value):
        made.append(durable(App().workflow(function)).mock(echo, mock))
        return made[-1]

    yield make
    for it in made:
        it.assert_replays()


def refuse(value):
    raise ValueError(value)


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize("seed", range(40))
def test_shuffled_completions_replay_alike(run, seed):
    async def node(cx, number, depth):
        chance = random.Random(number)
        if depth == 0:
            await asyncio.sleep(chance.randrange(5))
            return await cx.call(echo, number)
        below = [node(cx, chance.getrandbits(30), depth - 1) for _ in range(3)]
        match chance.randrange(6):
            case 0:
                return await asyncio.gather(*below)
            case 1:
                async with asyncio.TaskGroup() as group:
                    tasks = [group.create_task(it) for it in below]
                return [task.result() for task in tasks]
            case 2:
                return [await it for it in asyncio.as_completed(below)]
            case 3:
                done, pending = await asyncio.wait(map(asyncio.create_task, below), timeout=3)
                return [[task.cancel() for task in pending], [task.result() for task in done]]
            case 4:
                try:
                    return await asyncio.wait_for(asyncio.gather(*below), 3.5)
                except TimeoutError:
                    return "late"
            case _:
                few = asyncio.Semaphore(2)

                async def bounded(work):
                    async with few:
                        return await work

                return await cx.all(map(bounded, below))

    async def tree(cx):
        return await node(cx, seed, 2)

    assert run(tree).result() is not None


def test_timers_are_durable_and_nest(run):
    async def nap(cx):
        try:
            async with asyncio.timeout(86_400):
                while True:
                    await asyncio.sleep(36_000)
                    await cx.call(echo, asyncio.get_running_loop().time())
        except TimeoutError:
            return "late"

    it = run(nap)
    assert (it.result(), it.calls(echo), it.elapsed) == ("late", [36_000, 72_000], timedelta(days=1))


def test_a_cancel_reaches_a_task_group_and_finally_can_make_steps(run):
    async def branch(cx, name):
        try:
            await cx.sleep(60)
        finally:
            await cx.call(echo, name)

    async def group(cx):
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(branch(cx, "a"))
            tasks.create_task(branch(cx, "b"))

    it = run(group)
    it.cancel()
    with pytest.raises(Failure) as ended:
        it.result()
    assert (ended.value.kind, it.calls(echo), it.elapsed) == ("cancelled", ["a", "b"], timedelta(0))


@pytest.mark.parametrize("how", ["cancel", "sibling", "timeout"])
def test_a_loser_tidies_up_before_the_workflow_goes_on(run, how):
    async def held(cx):
        try:
            await cx.sleep(100)
        finally:
            await cx.call(echo, "release")

    async def failing(cx):
        await cx.sleep(1)
        raise Failure("no")

    async def losing(cx):
        await (cx.timeout(1, held(cx)) if how == "timeout" else cx.all([held(cx), failing(cx)]))

    it = run(losing)
    if how == "cancel":
        it.cancel()
    with pytest.raises(Failure) as ended:
        it.result()
    assert (ended.value.kind, it.calls(echo)) == (
        {"cancel": "cancelled", "sibling": "error"}.get(how, how),
        ["release"],
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda cx: cx.receive(GO),
        lambda cx: cx.timeout(60, cx.receive(GO)),
        lambda cx: cx.all([]),
        lambda cx: cx.any([]),
        lambda cx: cx.some(1, []),
        lambda cx: cx.race(cx.sleep(1), cx.receive(GO)),
        lambda cx: cx.until(bool),
        lambda cx: cx.shield(cx.receive(GO)),
        lambda cx: cx.saga(),
        lambda cx: cx.settled(),
        lambda cx: cx.handlers_idle(),
        lambda cx: cx.continue_as_new(),
    ],
)
def test_a_wait_that_is_not_awaited_is_not_true(run, make):
    async def careless(cx):
        return "approved" if make(cx) else "refused"

    with pytest.raises(Failure, match="and not its result"):
        run(careless).result()


def test_an_async_http_client_stalls_the_run(durable):
    http = httpx.AsyncClient(trust_env=False)

    async def careless(cx):
        await http.get("http://127.0.0.1:1")

    with pytest.raises(AssertionError, match="not_durable: the workflow does I/O"):
        durable(App().workflow(careless)).result()


def test_a_sleep_beside_the_workflow_outlasts_a_cancel_that_is_caught(run):
    async def patient(cx):
        beside = asyncio.create_task(asyncio.sleep(60, "slept"))
        try:
            await cx.receive(GO)
        except asyncio.CancelledError:
            return await beside

    it = run(patient)
    it.cancel()
    assert it.result() == "slept"


def test_failures_in_a_task_group_fail_the_run_and_undo_it(run):
    async def group(cx):
        async with cx.saga() as saga, asyncio.TaskGroup() as tasks:
            saga.undo(echo, None)
            tasks.create_task(cx.call(echo, "a"))

    it = run(group, lambda value: value and refuse(value))
    with pytest.raises(ValueError, match="a"):
        it.result()
    assert it.calls(echo) == ["a", None]


@pytest.mark.parametrize("bug", [KeyError("typo"), SystemExit(1), ExceptionGroup("", [Failure("no"), KeyError()])])
def test_a_bug_undoes_nothing_even_if_it_is_caught_outside_the_saga(durable, bug):
    async def buggy(cx):
        try:
            async with cx.saga() as saga:
                await saga.undo_of(cx.call(echo, "charge"), echo, "refund")
                raise bug
        except BaseException:
            await cx.call(echo, "caught")

    calls = []
    with pytest.raises(AssertionError, match=r"would stall: panic: .*not undone \(echo\)"):
        durable(App().workflow(buggy)).mock(echo, calls.append).result()
    assert calls == ["charge"]


def test_a_receive_that_loses_a_native_race_swallows_no_signal(run):
    async def poll(cx):
        seen = []
        while len(seen) < 2:
            receiving = asyncio.create_task(cx.receive(GO))
            done, _ = await asyncio.wait([receiving], timeout=10)
            seen += [task.result() for task in done]
            await cx.sleep(5)
        return seen

    it = run(poll)
    for number in (1, 2):
        it.advance(27)
        it.signal(GO, number)
    assert it.result() == [1, 2]


def test_a_receive_that_lost_goes_on_when_it_is_waited_for_again(run):
    async def poll(cx):
        receiving = asyncio.create_task(cx.receive(GO))
        await asyncio.wait([receiving], timeout=10)
        await cx.sleep(10)
        return await receiving

    it = run(poll)
    it.advance(15)
    it.signal(GO, 7)
    assert it.result() == 7


def test_garbage_collection_decides_nothing(run):
    async def pages(cx):
        try:
            yield 1
        finally:
            await cx.call(echo, "closed")

    async def careless(cx):
        late = cx.call(echo, "awaited late")
        asyncio.create_task(cx.call(echo, "unheld"))
        await anext(pages(cx))
        gc.collect()
        await cx.sleep(1)
        await late

    it = run(careless)
    it.result()
    assert it.calls(echo) == ["awaited late", "unheld", "closed"]


def test_a_workflow_that_ignores_cancellation_can_still_be_discarded(run):
    async def stubborn(cx):
        while True:
            try:
                await cx.call(echo, await cx.receive(GO))
            except asyncio.CancelledError:
                await cx.call(echo, "ignored")

    it = run(stubborn)
    it.signal(GO, 1)
    it.assert_replays()
    assert it.calls(echo) == [1]


def test_an_update_in_flight_is_received_again_after_continuing(run):
    async def twice(cx, again: bool | None):
        number, reply = await cx.receive_update(ASK)
        if not again:
            await cx.continue_as_new(True)
        reply.send(number + 1)

    assert run(twice).update(ASK, 1) == 2


@pytest.mark.parametrize(
    ("foreign", "words"),
    [
        (lambda: time.sleep(0.001), "blocks in time.sleep"),
        (lambda: Path(__file__).read_text(), f"opens a file .{__file__}."),
        (lambda: Path(httpx.__file__).open("r+").close(), "opens a file .*httpx.*"),
        (lambda: Path(httpx.__path__[0], "../" * 20, __file__[1:]).read_text(), "opens a file .*"),
        (lambda: os.listdir(), "reads a folder"),
        (lambda: list(Path().glob("*")), "reads a folder .*"),
        (lambda: socket.create_connection(("127.0.0.1", 1)), "uses the network"),
        (lambda: subprocess.run("true", check=False), "runs a program"),
        (lambda: threading.Thread(target=print).start(), "starts a thread"),
        (lambda: asyncio.get_running_loop().run_in_executor(None, print), "uses a thread"),
    ],
)
def test_io_stalls_the_run_even_if_its_error_is_swallowed(durable, foreign, words):
    async def careless(cx):
        try:
            foreign()
        except BaseException:
            return "swallowed"

    place = f"{Path(__file__).name}:{foreign.__code__.co_firstlineno}"
    with pytest.raises(AssertionError, match=f"not_durable: the workflow {words} at .*{place}: do that in an activity"):
        durable(App().workflow(careless)).result()


def test_without_threads_a_job_is_a_part_of_the_workflow(run, durable):
    async def inline(cx):
        with cx.without_threads():
            done, failed = asyncio.to_thread(random.random), asyncio.to_thread(refuse, "no")
            number, error = await asyncio.gather(done, failed, return_exceptions=True)
        await cx.call(echo, number)
        return str(error)

    async def careless(cx):
        with cx.without_threads():
            await asyncio.to_thread(os.listdir)

    assert run(inline).result() == "no"
    with pytest.raises(AssertionError, match="reads a folder"):
        durable(App().workflow(careless)).result()


def test_a_wait_that_nothing_can_end_stalls_the_run(durable):
    async def stuck(cx):
        await asyncio.Event().wait()

    with pytest.raises(AssertionError, match=f"nothing in it can end at .*:{stuck.__code__.co_firstlineno + 1}:"):
        durable(App().workflow(stuck)).result()


def test_imports_and_recorded_io_are_no_mistake(run):
    async def ordinary(cx):
        import colorsys
        import zoneinfo

        size = cx.record("size", int, lambda: len(Path(colorsys.__file__).read_text()))
        return [size > 0, cx.now().astimezone(zoneinfo.ZoneInfo("Asia/Tokyo")).hour]

    assert run(ordinary).result() == [True, 9]


def test_a_package_can_read_its_own_data(run):
    async def ordinary(cx):
        return [bool(Path(it.__file__).read_text() and os.listdir(it.__path__[0])) for it in (httpx, asyncio)]

    assert run(ordinary).result() == [True, True]
