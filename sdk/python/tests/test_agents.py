"""pydantic-ai agents on real workers, with a real provider's client that talks to a mock model."""

import asyncio
import json
import os
import queue
import signal
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import httpx
import pytest
from conftest import World, until
from mock_model import MockModel, Refusal, Reply
from pydantic import BaseModel, Field
from pydantic_ai import Agent, BinaryContent, ModelResponse, TextPart, Tool, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel
from pydantic_ai.settings import ToolOrOutput

from durable_worker import App, Client, Failure, Limit, Query, Signal, Workflow
from durable_worker.pydantic_ai import Durability
from durable_worker.testing import TestAttempt

APP = f"python {Path(__file__).with_name('agents.py')}"
CHAT, CAREFUL_CHAT, OTHER = Workflow("chat", int, str), Workflow("careful_chat", None, str), Workflow("other", str, str)
PATIENCE = 120
TURNS = 60


@dataclass
class Site:
    world: World
    model: MockModel
    client: Client

    def start(self, script, workflow=CHAT, *arguments):
        """Starts a run. A script that is a list has a reply for each turn, and then repeats what the tools said."""
        (self.world.folder / "ledger").write_text("")
        self.model.billed.clear()
        self.model.script = script if callable(script) else lambda turn, said: [*script, Reply(" | ".join(said))][turn]
        return self.client.start(workflow, *(arguments or [100] * (workflow is CHAT)))

    def ledger(self):
        return [json.loads(line) for line in (self.world.folder / "ledger").read_text().split("\n")[:-1]]

    def done(self):
        return [what for what, *_ in self.ledger()]

    def steps(self, run, name):
        events = json.loads(self.world.run("durable", "show", run.id, "--json"))["events"]
        return [it for it in events if it["type"] == "ActivityScheduled" and it["name"].startswith(name)]


@contextmanager
def serving(folder, *options, **more):
    world = World(folder, "sqlite")
    with MockModel() as model:
        world.environment |= model.environment
        with world.serving(APP, f"--hang-timeout={PATIENCE}s", *options, **more), Client(world.api) as client:
            yield Site(world, model, client)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """This is `durable dev`, so each workflow is also replayed, and stalls if a step's input differs."""
    with serving(tmp_path_factory.mktemp("agents"), program=("durable", "dev")) as site:
        yield site


def calling(*names, **arguments):
    return Reply(calls=tuple((name, arguments) for name in names))


def counting(turn, said):
    """Calls the plain tool and the async one by turns, and at the end adds up what they said."""
    if turn == TURNS:
        return Reply(f"total {sum(map(int, said))}")
    return Reply(f"turn {turn};", (("triple" if turn % 2 else "double", {"number": turn}),))


TOTAL = f"total {sum(turn * (3 if turn % 2 else 2) for turn in range(TURNS))}"


def shown(run):
    """Returns the text that a page would show at the end."""
    steps = {}
    for event in run.stream():
        if event.kind == "restart":
            steps[event.step] = ""
        elif event.kind == "item":
            steps[event.step] = steps.get(event.step, "") + event.value
    return "".join(steps.values())


def requests(run):
    return (it.value for it in run.stream() if it.kind == "item" and isinstance(it.value, dict) and "tool" in it.value)


def failure_of(run):
    with pytest.raises(Failure) as failed:
        run.result(PATIENCE)
    return failed.value


def test_only_calls_in_flight_are_billed_again_after_kills(tmp_path):
    victims = {8: ("activities", 0), 17: ("workflows", 0), 26: ("activities", 1), 35: ("workflows", 1)}
    (tmp_path / "die-at-44").touch()
    held = queue.Queue()

    def hold():
        held.put(released := threading.Event())
        released.wait(PATIENCE)

    def script(turn, said):
        reply = counting(turn, said)
        reply.midway = hold if turn in victims and site.model.billed.count(turn) == 1 else None
        return reply

    with serving(tmp_path, "--journal=1", "--strict-roles") as site:
        run = site.start(script)
        for kind, whose in victims.values():
            released = held.get(timeout=PATIENCE)
            # These are an interpreter and its worker.
            pids = site.ledger()[-1][1:] if kind == "activities" else run.query(Query("processes", None, list[int]))
            os.kill(pids[whose], signal.SIGKILL)
            released.set()
        assert run.result(PATIENCE) == TOTAL
        assert site.model.billed == sorted([*range(TURNS + 1), 8, 26])
        assert site.done() == sorted([*range(TURNS), 44])
        assert shown(run) == "".join(f"turn {turn};" for turn in range(TURNS)) + TOTAL


def test_a_long_agent_runs_under_dev_and_each_input_extends_the_last(site):
    run = site.start(counting)
    assert run.result(PATIENCE) == TOTAL
    assert site.model.billed == list(range(TURNS + 1))
    names = [it["name"] for it in site.steps(run, "")]
    assert names[:4] == ["helper.model", "helper.tool.double", "helper.model", "helper.tool.triple"]
    histories = [json.dumps(it["input"]["messages"]) for it in site.steps(run, "helper.model")]
    assert all(later.startswith(earlier[:-1]) for earlier, later in pairwise(histories))
    assert '"content": "turn 59;"' in histories[-1]


def test_cancelling_hangs_up_on_the_model(site):
    run = site.start([Reply("on and on", endless=True)])
    assert next(it.value for it in run.stream() if it.kind == "item") == "on"
    run.cancel()
    assert site.model.hung_up.wait(PATIENCE)
    site.model.hung_up.clear()
    assert (failure_of(run).kind, site.model.billed) == ("cancelled", [0])


def test_an_answer_counts_for_one_call_only(site):
    both = Reply(calls=(("pay", {"cents": 1}), ("ask_human", {"question": "why?"})))
    run = site.start([both, calling("pay", cents=1)])
    asked = requests(run)
    approval, question = next(asked), next(asked)
    assert (approval["type"], approval["id"], approval["args"]) == ("approval", "call_0", {"cents": 1})
    assert (question["type"], question["tool"], site.done()) == ("deferred", "ask_human", [])
    site.world.run("durable", "signal", run.id, question["signal"], '"because"')
    for _ in range(2):
        run.signal(Signal(approval["signal"], bool), True)
    site.world.run("durable", "signal", run.id, next(asked)["signal"], '{"kind": "tool-denied", "message": "enough"}')
    assert sorted(run.result(PATIENCE).split(" | ")) == ["because", "enough", "paid 1"]
    assert site.done() == [1]


def test_a_run_that_waits_for_a_person_can_be_cancelled(site):
    run = site.start([calling("pay", "pay", cents=1)])
    next(requests(run))
    run.cancel()
    assert (failure_of(run).kind, site.done()) == ("cancelled", [])


def test_silence_is_a_refusal(site):
    assert "Nobody answered" in site.start([calling("pay", cents=1)], OTHER, "impatient").result(PATIENCE)
    assert site.done() == []


def test_an_agent_keeps_its_own_way_of_asking(site):
    assert "DeferredToolRequests(" in site.start([calling("pay", cents=1)], OTHER, "returning").result(PATIENCE)
    run = site.start([calling("pay", cents=2)], OTHER, "posting")
    [token] = until("the handler has its token", site.done)
    site.world.run("durable", "signal", run.id, token, '{"approvals": {"call_0": true}}')
    assert run.result(PATIENCE) == "'paid 2'"


def test_deps_and_arguments_keep_their_types(site):
    assert site.start([calling("credit", day="2027-01-04")]).result(PATIENCE) == "Decimal('4.90') on Monday"
    assert site.model.requests[-1]["messages"][0]["content"] == "You help Ann."


def test_structured_output_mcp_dynamic_tools_and_event_handlers_work(site):
    script = [calling("degrees", "wind", city="Oslo"), calling("final_result", day="2027-01-04", degrees=4)]
    run = site.start(script, OTHER, "forecaster")
    assert run.result(PATIENCE) == "Forecast(day=datetime.date(2027, 1, 4), degrees=4)"
    assert [it["content"] for it in site.model.requests[-1]["messages"][-2:]] == ["4", "calm in Oslo"]
    assert {"part_start", "function_tool_result"} <= set(site.done())
    assert {it["name"] for it in site.steps(run, "forecaster.tools")} == {
        f"forecaster.tools.{it}" for it in ("mcp", "dynamic")
    }


def test_passing_errors_of_the_model_are_retried(site):
    replies = iter([Refusal(429, (("Retry-After", "1"),)), Refusal(503), Reply("fine")])
    assert site.start(lambda *_: next(replies)).result(PATIENCE) == "fine"
    assert "repeated in 1s, as it asked" in (site.world.folder / "log").read_text()


def test_a_bad_request_is_raised_at_once_with_its_class_and_fields(site):
    assert site.start([Refusal(400)], CAREFUL_CHAT).result(PATIENCE) == "400 True 6000"
    assert failure_of(site.start([Refusal(401)])).kind == "ModelAuthenticationError"
    assert site.model.billed == [0]


def test_a_fallback_does_not_wait_for_retries(site):
    replies = iter([Refusal(503), Reply("spare"), Refusal(400), Refusal(404)])
    assert site.start(lambda *_: next(replies), OTHER, "falling").result(PATIENCE) == "'spare'"
    assert [it["model"] for it in site.model.requests[-2:]] == ["mock", "spare"]
    assert site.start(lambda *_: next(replies), OTHER, "chained").result(PATIENCE) == "[400, 404]"


def test_a_tool_is_repeated_only_if_it_asks_for_that(site):
    assert "give a number from 0" in site.start([calling("double", number=-1)]).result(PATIENCE)
    assert isinstance(failure_of(site.start([calling("broken")])), KeyError)
    assert site.done() == ["broken"]
    assert site.start([calling("flaky")]).result(PATIENCE) == "at last"
    assert site.done() == site.done()[:1] * 3
    assert "ctx.messages stays in the workflow" in str(failure_of(site.start([calling("history")])))


def test_a_usage_limit_fails_the_run_and_counts_other_agents(site):
    assert failure_of(site.start(counting, CHAT, 3)).kind == "UsageLimitExceeded"
    assert site.model.billed == [0, 1, 2]
    assert failure_of(site.start([calling("delegate")], CHAT, 2)).kind == "UsageLimitExceeded"
    assert site.model.billed == [0]


def go_back(site, run, step, *options):
    site.model.billed.clear()
    site.world.run("durable", "retry", run.id, f"--from-step={step['step']}", *options)


def test_going_back_does_not_bill_earlier_turns_again(site):
    run = site.start([calling("double", number=1), calling("triple", number=2), calling("double", number=5)])
    assert run.result(PATIENCE) == "2 | 6 | 10"
    models, tools = site.steps(run, "helper.model"), site.steps(run, "helper.tool")
    go_back(site, run, models[2])
    assert (run.result(PATIENCE), site.model.billed) == ("2 | 6 | 10", [2, 3])
    go_back(site, run, tools[1], "--result=7")
    assert (run.result(PATIENCE), site.model.billed) == ("2 | 7 | 10", [2, 3])
    go_back(site, run, models[1], '--result="by hand"')
    assert (run.result(PATIENCE), site.model.billed) == ("by hand", [])
    assert site.done() == [1, 2, 5, 5, 5]


def test_going_back_applies_no_old_approval_to_another_call(site):
    run = site.start([calling("pay", cents=1)])
    run.signal(Signal(next(requests(run))["signal"], bool), True)
    assert run.result(PATIENCE) == "paid 1"
    site.model.script = lambda turn, said: Reply(*said) if turn else calling("pay", cents=900)
    go_back(site, run, site.steps(run, "helper.model")[0])
    asked = next(it for it in requests(run) if it["args"] == {"cents": 900})
    run.signal(Signal(asked["signal"], bool), False)
    assert (run.result(PATIENCE), site.done()) == ("The tool call was denied.", [1])


def in_the_kit(durable, app, agent, work):
    """Returns the result of a workflow that awaits `work()`, having checked that it replays."""

    @app.workflow
    async def talk(cx):
        return await work()

    run = durable(talk)
    for activity in Durability.from_agent(agent).activities:
        run.mock(activity, partial(activity, TestAttempt()))
    result = run.result()
    run.assert_replays()
    return result


class Parcel(BaseModel):
    net_weight: int = Field(alias="netWeight")


def weigh(parcel: Parcel, times: int) -> Parcel:
    return parcel


def test_a_model_sees_the_same_inside_a_workflow_as_outside(durable):
    def model(messages, info):
        if len(messages) == 1:
            calls = [("weigh", {"parcel": {"netWeight": 3}, "times": 1}), ("odd", {}), ("photo", {})]
            return ModelResponse([ToolCallPart(*it) for it in calls])
        said = [(it.model_response_str(), [file.data for file in it.files]) for it in messages[-1].parts]
        return ModelResponse([TextPart(repr([messages[0].parts[0].content[1].data, said, info.model_settings]))])

    settings = {"timeout": httpx.Timeout(3), "tool_choice": ToolOrOutput(["weigh"]), "openai_user": "ann"}
    image = BinaryContent(b"\xff\x00", media_type="image/png")
    tools = [weigh, Tool(lambda: {"pydantic_ai": 1}, name="odd"), Tool(lambda: image, name="photo")]
    agent = Agent(FunctionModel(model), name="a", tools=tools, capabilities=[Durability(app := App())])

    async def work():
        return (await agent.run(["go", image], model_settings=settings)).output

    assert in_the_kit(durable, app, agent, work) == asyncio.run(work())


def test_every_way_of_running_works_side_by_side_and_limits_go_by_deps(durable):
    keys = set()
    options = {"limit": Limit("tools", concurrency_per_key=1), "limit_key": lambda deps: keys.add(deps) or deps}
    durability = Durability(app := App(), tool_options=options)
    agent = Agent(TestModel(custom_output_text="ok"), name="a", deps_type=str, tools=[weigh], capabilities=[durability])

    async def streamed():
        async with agent.run_stream("go", deps="acme") as stream:
            return await stream.get_output()

    async def iterated():
        async with agent.iter("go", deps="zenith") as run:
            return [node async for node in run][-1].data.output

    assert in_the_kit(durable, app, agent, lambda: asyncio.gather(streamed(), iterated())) == ["ok", "ok"]
    assert keys == {"acme", "zenith"}


def test_a_limit_in_memory_is_refused(durable):
    agent = Agent(TestModel(), name="a", max_concurrency=1, capabilities=[Durability(app := App())])
    with pytest.raises(Failure, match="max_concurrency .* model_options"):
        in_the_kit(durable, app, agent, lambda: agent.run("go"))


def test_what_cannot_be_durable_is_refused_as_the_app_starts():
    with pytest.raises(TypeError, match="keep only data in deps"):
        Agent(TestModel(), name="a", deps_type=httpx.Client, capabilities=[Durability(App())])
    with pytest.raises(TypeError, match="no option 'retries'"):
        Agent(TestModel(), name="a", capabilities=[Durability(App(), model_options={"retries": 2})])
    with pytest.raises(TypeError, match="takes the App"):
        Durability("app")
