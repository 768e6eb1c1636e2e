"""Async mocks, and a clock that starts where the test says."""

import asyncio
from datetime import UTC, datetime, timedelta
from unittest.mock import AsyncMock

import pytest
from observed import GO, key, keys

from durable_worker import App, Context, Failure

app = App()
NEW_YEAR = datetime(2031, 12, 31, 23, 59, 59, 500_000, UTC)


@app.workflow
async def times(cx: Context) -> list[datetime]:
    before = [cx.now(), datetime.now(UTC)]
    await cx.sleep(timedelta(days=1))
    return [*before, cx.now()]


def run_keys(durable, mock):
    run = durable(keys).mock(key, mock)
    run.signal(GO)
    return run.result()


def test_async_mocks_share_a_loop_and_can_wait(durable):
    async def mock(_):
        await asyncio.sleep(0.001)
        return str(id(asyncio.get_running_loop()))

    first, second = run_keys(durable, mock)
    assert first == second and first.isdigit()


def test_an_async_mock_works_in_an_async_test(durable):
    async def test():
        return run_keys(durable, AsyncMock(side_effect=["one", OSError("retried"), "two"]))

    assert asyncio.run(test()) == ["one", "two"]


@pytest.mark.parametrize("error", [Failure("declined"), AssertionError("declined")])
def test_what_an_async_mock_raises_reaches_the_test(durable, error):
    with pytest.raises(type(error), match="declined"):
        durable(keys).mock(key, AsyncMock(side_effect=error)).result()


def test_the_clock_starts_where_the_test_says(durable):
    run = durable(times).mock(key, lambda _: None).starting_at(NEW_YEAR)
    assert run.result() == [NEW_YEAR, NEW_YEAR, NEW_YEAR + timedelta(days=1)]
    assert run.elapsed == timedelta(days=1)
    run.assert_replays()
    with pytest.raises(RuntimeError, match="has started already"):
        run.starting_at(NEW_YEAR)


@pytest.mark.parametrize("time", [NEW_YEAR.replace(tzinfo=None), NEW_YEAR.replace(year=1969), 5])
def test_a_start_that_is_no_time_since_1970_is_refused(durable, time):
    with pytest.raises(ValueError, match="since 1970 with a zone"):
        durable(times).starting_at(time)
