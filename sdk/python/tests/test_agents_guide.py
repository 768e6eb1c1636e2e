"""The Python of the page on agents, run as it is written."""

import json

import pytest
from conftest import blocks
from langchain_core.messages import AIMessage, AnyMessage
from langgraph.config import get_stream_writer
from langgraph.graph import START, MessagesState, StateGraph
from mock_model import MockModel, Reply

from durable_worker import App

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


def test_the_agent_is_tested_with_no_model(world):
    assert "1 passed" in world.run("python", "-m", "pytest", "-p", "no:cacheprovider", "test_support.py")


def test_the_graph_runs_under_kills(world):
    world.run("durable", "setup")
    world.run("durable", "start", "review", '"hi"', "--id=graph")
    chaos = ["--chaos-at=before-commit", "--same-results", "--stop-when-done", "--report=json", "--timeout=5m"]
    options = ["--activity=1", "--replay-twice", "--hang-timeout=120s"]
    report = world.run("durable-supervisor", "--app", "python review.py", *chaos, *options)
    assert json.loads(report)["kills"] == 3
    assert world.run("durable", "result", "graph") == '"hi!!!"\n'


def test_a_graph_can_branch_stream_and_pass_its_messages(durable):
    app = App()

    @app.activity
    def reply(attempt, messages: list[AnyMessage]) -> AIMessage:
        return AIMessage(f"{len(messages)} so far")

    def note(state):
        get_stream_writer()("noted")
        return {"messages": [("user", "a note")]}

    @app.workflow
    async def talk(cx):
        async def ask(state):
            return {"messages": [await cx.call(reply, state["messages"])]}

        builder = StateGraph(MessagesState).add_node(note).add_node("first", ask).add_node("last", ask)
        builder.add_conditional_edges(START, lambda state: ["note", "first"]).add_edge(["note", "first"], "last")
        with cx.without_threads():
            stream = builder.compile().astream({"messages": [("user", "hi")]}, stream_mode=["custom", "values"])
            parts = [part async for _, part in stream]
        return ["noted" in parts, [it.content for it in parts[-1]["messages"]]]

    run = durable(talk).mock(reply, lambda messages: reply.function(None, messages))
    assert run.result() == [True, ["hi", "1 so far", "a note", "3 so far"]]
    run.assert_replays()
