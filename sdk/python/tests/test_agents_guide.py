"""The Python of the page on agents, run as it is written."""

import json

import pytest
from conftest import blocks
from mock_model import MockModel, Reply

PAGE = "docs/agents.md"


@pytest.fixture(autouse=True)
def files(world):
    for block in blocks(PAGE, "python"):
        (world.folder / block.partition("\n")[0].removeprefix("# ")).write_text(block)


def test_the_agent_streams_is_approved_and_goes_back(world):
    with MockModel() as model:
        model.script = lambda turn, said: Reply(*said) if turn else Reply("One moment.", (("refund", {"order": 7}),))
        world.environment |= model.environment
        with world.serving("python support.py", "--hang-timeout=120s"):
            assert world.run("python", "ask.py").startswith("One moment.refunded 7 under ")
            again, by_hand = blocks(PAGE, "sh")[0].splitlines()
            world.run("bash", "-ec", again)
            assert world.run("durable", "result", "ticket-1").startswith('"refunded 7 under ')
            world.run("bash", "-ec", by_hand)
            assert world.run("durable", "result", "ticket-1") == '"Which order is it?"\n'
        assert model.billed == [0, 1, 1]


def test_the_graph_runs_under_kills(world):
    world.run("durable", "setup")
    world.run("durable", "start", "review", '"hi"', "--id=graph")
    chaos = ["--chaos-at=before-commit", "--same-results", "--stop-when-done", "--report=json", "--timeout=5m"]
    options = ["--activity=1", "--replay-twice", "--hang-timeout=120s"]
    report = world.run("durable-supervisor", "--app", "python review.py", *chaos, *options)
    assert json.loads(report)["kills"] == 3
    assert world.run("durable", "result", "graph") == '"hi!!!"\n'
