"""Both clients' `retry` with `from_step`, against a real fleet."""

import observed
import pytest
from conftest import World, until
from test_client import TOKEN, client  # noqa: F401

from durable_worker import ApiError
from durable_worker.client import PlannedStep, RetryPlan


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("fleet"), "sqlite")
    (world.folder / "token").write_text(TOKEN)
    with world.serving(f"python {observed.__file__}", "--token-file=token"):
        yield world


@pytest.fixture
def run(client, fleet):  # noqa: F811
    run = client.start(observed.keys)
    progress = f"SELECT progress FROM durable_run_status WHERE id = '{run.id}'"
    until("it waits", lambda: fleet.sql(progress) == ['"waiting"'])
    run.signal(observed.GO)
    run.result(90)
    return run


def test_a_dry_run_gives_the_plan_that_going_back_then_follows(run):
    before = run.result(90)
    steps = [PlannedStep(2, "activity", "key", "completed"), PlannedStep(3, "timer", None, "completed")]
    assert run.retry(from_step=2, dry_run=True) == RetryPlan(2, steps, ["go"])
    assert run.result(90) == before
    assert run.retry(from_step=2) == RetryPlan(2, steps, ["go"])
    first, second = run.result(90)
    assert first == before[0] and second not in (before[1], None)


@pytest.mark.parametrize("given", ["by hand", None])
def test_a_step_takes_a_result_by_hand(run, given):
    first, _ = run.result(90)
    run.retry(from_step=2, result=given)
    assert run.result(90) == [first, given]


def test_what_cannot_be_done_is_refused(run):
    with pytest.raises(ApiError, match="99"):
        run.retry(from_step=99)
    for options in ({"dry_run": True}, {"result": None}):
        with pytest.raises(TypeError, match="pass from_step too"):
            run.retry(**options)
