"""The limits on a value's size, against a real fleet."""

from contextlib import closing

import observed
import pytest
from conftest import World, connect, until
from observed import GO, TEXT, measure, repeat, saves, text

from durable_worker import App, Client, Failure, within

MIB = 1024 * 1024


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("fleet"), "sqlite")
    with world.serving(f"python {observed.__file__}"), Client(world.api) as client, closing(connect(world.url)) as db:
        yield client, within(db)


def test_a_result_past_4_mib_is_read_by_a_client_and_refused_by_status(fleet):
    client, inbox = fleet
    run = client.start(repeat, 5 * MIB, 1)
    assert len(run.result(90)) == 5 * MIB
    status = inbox.status(run.id, repeat)
    assert status.status == "completed" and "over 4 MiB" in repr(status)
    with pytest.raises(ValueError, match=r"over 4 MiB.*client\.run"):
        _ = status.result


def test_a_result_of_none_is_not_taken_for_a_large_one(fleet):
    client, inbox = fleet
    (run := client.start(saves, 1)).result(90)
    assert inbox.status(run.id).result is None


def test_an_input_past_4_mib_passes_a_client_and_not_a_row(fleet):
    client, inbox = fleet
    large = "é" * 3 * MIB
    assert client.start(measure, large).result(90) == len(large)
    with pytest.raises(Failure, match="over the limit of 4 MiB: use a Client"):
        inbox.start(measure, large)
    with pytest.raises(Failure, match="over the limit of 4 MiB: use a Client"):
        inbox.signal_with_start(measure, large, GO, None, id="large")
    with pytest.raises(Failure, match="schedule 'large' is over the limit of 4 MiB"):
        App().schedule("large", measure, large, every=60)
    with pytest.raises(Failure, match="over the limit of 32 MiB: store it as a blob"):
        client.start(measure, large * 6)


@pytest.mark.parametrize("start", [(text, "é", 16 * MIB), (repeat, 32, MIB)], ids=["activity", "workflow"])
def test_a_result_past_32_mib_stalls_its_run(fleet, start):
    client, inbox = fleet
    run = client.start(*start)
    status = until("it has stopped", lambda: (it := inbox.status(run.id)).status != "running" and it)
    assert status.status == "stalled" and "over the limit of 32 MiB" in str(status.error)


def test_a_checkpoint_and_an_answer_to_a_query_have_4_mib(fleet):
    client, _ = fleet
    with pytest.raises(Failure, match="checkpoint is over the limit of 4 MiB"):
        client.start(saves, 4 * MIB).result(90)
    (run := client.start(repeat, 1, 1)).result(90)
    with pytest.raises(Failure, match="answer is over the limit of 4 MiB"):
        run.query(TEXT, 4 * MIB)
