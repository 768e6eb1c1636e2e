"""A replay sees what the first pass saw, and a run succeeds only with all of its work done."""

import asyncio
import contextvars
import decimal
import gc
import logging
import os
import random
import secrets
import time
import uuid
from contextlib import suppress
from datetime import UTC, date, datetime
from os import urandom
from time import monotonic
from time import time as seconds

import pydantic
import pytest

from durable_worker import Activity, App, Context, Failure, Query, Signal, Update

GO, ADD = Signal("go", int), Update("add", int, int)
echo = Activity("echo", object, object)


class Message(pydantic.BaseModel):
    at: datetime = pydantic.Field(default_factory=datetime.now)
    key: uuid.UUID = pydantic.Field(default_factory=uuid.uuid4)
    chance: float = pydantic.Field(default_factory=random.random)
    began: float = pydantic.Field(default_factory=time.monotonic)


_last_timestamp_v7 = None


def uuid7():
    """It keeps state as those of libraries do."""
    global _last_timestamp_v7
    now = time.time_ns()
    _last_timestamp_v7 = now if _last_timestamp_v7 is None else max(now, _last_timestamp_v7 + 1)
    return _last_timestamp_v7


def sample():
    clocks = [datetime.now(UTC), date.today(), time.time(), seconds(), monotonic(), time.perf_counter_ns()]
    chances = [random.random(), random.randint(0, 2**60), random.gauss(), random.Random().random()]
    keys = [secrets.token_hex(), os.urandom(8), urandom(8), uuid.uuid1(), uuid.uuid4(), uuid7(), uuid7()]
    return [*clocks, *chances, *keys, repr(Message())]


def test_the_clock_and_randomness_are_the_same_on_every_replay(durable):
    passes = []

    async def sampling(cx):
        passes.append(seen := [sample()])
        await cx.sleep(86_400)
        seen.append(sample())
        await cx.call(echo, seen)

    run = durable(App().workflow(sampling)).mock(echo, lambda _: None)
    run.result()
    run.assert_replays()
    first, later = passes[0]
    assert len(passes) > 1 and all(it == passes[0][: len(it)] for it in passes)
    assert all(one != other for one, other in zip(first, later, strict=True))
    assert (later[2] - first[2], later[4] - first[4]) == (86_400, 86_400)


def test_all_but_the_workflow_has_the_real_clock(durable, caplog):
    clock, began = Query("clock", None, float), time.time()

    async def watching(cx):
        cx.on_query(clock, lambda _: time.time())
        await cx.sleep(10 * 365 * 86_400)
        logging.getLogger(__name__).warning("late")
        return [cx.record("real", float, time.time), await cx.call(echo, None)], time.time() - cx.now().timestamp()

    run = durable(App().workflow(watching)).mock(echo, lambda _: time.time())
    real, drift = run.result()
    assert all(began <= it <= time.time() for it in [*real, run.query(clock), caplog.records[0].created])
    assert abs(drift) < 1


def test_a_workflow_under_a_tracers_decorator_still_has_the_replayed_clock(durable):
    tracer = {"__name__": "sentry_sdk.tracing"}
    exec("async def traced(function): return await function()", tracer)  # noqa: S102

    async def drift(cx):
        async def read():
            return time.time()

        return await tracer["traced"](read) - cx.now().timestamp()

    assert abs(durable(App().workflow(drift)).result()) < 1


def test_a_workflow_that_seeds_random_gets_that_sequence_and_leaves_it_to_no_other(durable):
    async def seeding(cx):
        random.seed(7)
        await cx.sleep(1)
        return random.randrange(10**9)

    state = random.getstate()
    assert durable(App().workflow(seeding)).result() == random.Random(7).randrange(10**9)
    assert random.getstate() == state


def test_no_context_passes_from_one_run_to_another(durable):
    tenant = contextvars.ContextVar("tenant", default=None)

    async def leaking(cx):
        seen = [tenant.get(), decimal.getcontext().prec]
        decimal.getcontext().prec = 2
        await cx.until(lambda: tenant.set("acme"))
        return seen

    expected = [None, decimal.getcontext().prec]
    assert [durable(App().workflow(leaking)).result() for _ in range(2)] == [expected] * 2


async def helper(cx):
    await cx.call(echo, "charge")


@pytest.mark.parametrize(
    "forget",
    [
        lambda cx: cx.call(echo, "charge"),
        lambda cx: cx.sleep(60),
        lambda cx: cx.receive(GO),
        lambda cx: cx.until(lambda: False),
        lambda cx: cx.continue_as_new(),
        lambda cx: asyncio.create_task(cx.call(echo, "charge")),
        lambda cx: helper(cx) and None,
        lambda cx: cx.all([cx.call(echo, "amy"), cx.call(echo, "bob")]),
        lambda cx: asyncio.gather(cx.call(echo, "amy"), cx.call(echo, "bob")),
        lambda cx: asyncio.gather(helper(cx), helper(cx)),
        lambda cx: asyncio.shield(cx.call(echo, "charge")),
        lambda cx: asyncio.shield(asyncio.gather(helper(cx))),
        lambda cx: asyncio.ensure_future(cx.all([cx.call(echo, "charge")])),
        lambda cx: asyncio.create_task(cx.call(echo, "charge")).add_done_callback(print),
    ],
)
def test_a_call_that_is_never_awaited_is_a_bug_that_names_its_line(durable, forget):
    async def careless(cx):
        forget(cx)
        return "paid"

    with pytest.raises(Failure, match=f"{__file__}:{forget.__code__.co_firstlineno} was never awaited") as ended:
        durable(App().workflow(careless)).mock(echo, str).result()
    assert ended.value.kind == "panic"


@pytest.mark.parametrize("has_begun", [False, True])
@pytest.mark.parametrize("continues", [False, True])
def test_the_end_of_a_run_drops_no_activity_of_a_task_that_nothing_awaits(durable, has_begun, continues):
    async def careless(cx: Context, is_last: bool):
        if not is_last:
            asyncio.create_task(helper(cx))
            await asyncio.sleep(0) if has_begun else None
            await cx.continue_as_new(True) if continues else None

    with pytest.raises(Failure, match=f"{__file__}:{helper.__code__.co_firstlineno + 1} was never awaited"):
        durable(App().workflow(careless), False).mock(echo, str).result()


def decline(_):
    raise Failure("declined")


async def mistype(cx):
    raise KeyError("typo")


@pytest.mark.parametrize(("work", "words"), [(helper, "declined"), (mistype, "typo")])
@pytest.mark.parametrize("how", ["leave", "sleep", "wait", "gather"])
def test_a_failure_that_nothing_retrieves_fails_the_run(durable, work, words, how):
    async def careless(cx):
        task = asyncio.gather(work(cx)) if how == "gather" else asyncio.create_task(work(cx))
        if how != "leave":
            await (cx.sleep(60) if how == "sleep" else asyncio.wait([task]))

    with pytest.raises(Failure, match="never awaited" if (work, how) == (helper, "leave") else words) as ended:
        durable(App().workflow(careless)).mock(echo, decline).result()
    assert ended.value.kind == "panic"


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_failures_that_were_seen_and_tasks_that_only_wait_are_no_bug(durable):
    async def listen(cx):
        await cx.timeout(86_400, cx.receive(GO))

    async def careful(cx):
        asyncio.create_task(listen(cx))
        await asyncio.gather(helper(cx), helper(cx), return_exceptions=True)
        for wait in (asyncio.gather(helper(cx), helper(cx)), cx.any([helper(cx), helper(cx)])):
            with suppress(Failure):
                await wait
        await asyncio.wait([task := asyncio.create_task(helper(cx))])
        task.exception()
        asyncio.shield(step := cx.call(echo, "shielded")).cancel()
        with suppress(Failure):
            await step
        asyncio.gather(cx.sleep(60)).cancel()
        await cx.sleep(1)
        unwanted, loser = asyncio.create_task(helper(cx)), asyncio.create_task(cx.all([helper(cx)]))
        await asyncio.wait([loser, asyncio.create_task(asyncio.sleep(0))], return_when=asyncio.FIRST_COMPLETED)
        unwanted.cancel()
        asyncio.gather(cx.call(echo, "unwanted")).cancel()
        asyncio.create_task(listen(cx))
        asyncio.create_task(cx.until(lambda: False))
        return "done"

    run = durable(App().workflow(careful)).mock(echo, decline)
    assert run.result() == "done"
    run.assert_replays()


def test_a_step_that_fails_in_a_task_that_nothing_awaits_is_a_bug(durable):
    async def paying(cx: Context, is_awaited: bool):
        task = asyncio.create_task(cx.call(echo, "charge"))
        await cx.sleep(60)
        with suppress(Failure):
            await task if is_awaited else None

    workflow = App().workflow(paying)
    durable(workflow, True).mock(echo, decline).result()
    with pytest.raises(Failure, match="was never awaited"):
        durable(workflow, False).mock(echo, decline).result()


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_a_coroutine_that_only_the_garbage_collector_finds_decides_nothing(durable):
    async def littering(cx):
        (cycle := [helper(cx)]).append(cycle) or (cycle := None) or gc.collect()

    durable(App().workflow(littering)).result()


def test_losers_cancelled_steps_and_abandoned_children_are_no_bug(durable):
    app = App()

    @app.workflow
    async def waiting(cx):
        await cx.receive(GO)

    @app.workflow
    async def tidy(cx):
        cx.child(waiting, on_parent_close="abandon")
        cx.call(echo, "unwanted").cancel()
        asyncio.create_task(cx.sleep(60)).cancel()
        await cx.race(cx.sleep(1), cx.child(waiting))
        tasks = [asyncio.create_task(it) for it in (cx.sleep(1), cx.child(waiting), cx.receive(GO))]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return "done"

    assert durable(tidy).mock(echo, str).result() == "done"


def test_a_handler_that_is_running_at_the_return_is_waited_for(durable):
    async def collecting(cx):
        kept = []

        async def keep(number):
            await cx.sleep(60)
            kept.append(await cx.call(echo, number))

        cx.on_signal(GO, keep)
        await cx.sleep(1)
        return kept

    run = durable(App().workflow(collecting)).mock(echo, lambda it: it)
    run.signal(GO, 7)
    assert run.result() == [7]


def test_a_run_does_not_continue_with_an_input_that_a_handler_has_yet_to_change(durable):
    async def counting(cx: Context, total: int) -> int:
        async def add(number):
            nonlocal total
            await cx.sleep(60)
            total += number

        if total:
            return total
        cx.on_signal(GO, add)
        await cx.sleep(1)
        await cx.continue_as_new(total + 1)

    run = durable(App().workflow(counting), 0)
    run.signal(GO, 7)
    with pytest.raises(AssertionError, match="wait for handlers_idle before"):
        run.result()
