"""pydantic-ai agents on real workers, with a real provider's client that talks to a mock model."""

import asyncio
import html
import json
import os
import queue
import signal
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import httpx
import pytest
from conftest import World, until
from mock_model import MockModel, Refusal, Reply
from pydantic import AfterValidator, BaseModel, Field, SecretStr, field_serializer
from pydantic_ai import Agent, BinaryContent, ModelResponse, TextPart, Tool, ToolCallPart
from pydantic_ai.capabilities import Hooks
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel
from pydantic_ai.settings import ToolOrOutput
from pydantic_ai.tools import ToolApproved

from durable_worker import App, Client, Failure, Limit, Query, Signal, Workflow
from durable_worker.pydantic_ai import Durability, current_attempt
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
        elif event.kind == "item" and isinstance(event.value, str):
            steps[event.step] = steps.get(event.step, "") + event.value
        elif event.kind == "item":
            assert event.value["type"] == "rejected"
            steps[event.value["step"]] = ""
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
    assert shown(run) == "by hand"


def stall_of(site, run):
    show = partial(site.world.run, "durable", "show", run.id)
    return until("the run stalls", lambda: "stalled" in (text := show()) and text)


def test_a_result_by_hand_is_the_output_or_else_stalls(site):
    run = site.start([calling("final_result", day="2027-01-04", degrees=4)], OTHER, "forecaster")
    run.result(PATIENCE)
    go_back(site, run, site.steps(run, "forecaster.model")[0], '--result={"day": "2027-01-05", "degrees": 9}')
    assert (run.result(PATIENCE), site.model.billed) == ("Forecast(day=datetime.date(2027, 1, 5), degrees=9)", [])
    run = site.start([Reply("hello")])
    run.result(PATIENCE)
    [step] = site.steps(run, "helper.model")
    go_back(site, run, step, '--result={"text": "hi"}')
    assert "--result takes the text" in stall_of(site, run)
    go_back(site, run, step, '--result="hi"')
    assert (run.result(PATIENCE), shown(run)) == ("hi", "hi")


def test_a_tools_step_stores_its_name_once(site):
    run = site.start([calling("double", number=1)])
    run.result(PATIENCE)
    [step] = site.steps(run, "helper.tool")
    assert step["input"]["tool_args"] == {"number": 1}
    assert not step["input"]["context"].keys() & {"tool_name", "_tool_capability_id"}


def test_a_change_to_the_deps_stalls_the_run(site):
    assert "'helper.tool.spend' changed ctx.deps" in stall_of(site, site.start([calling("spend")]))
    assert site.done() == ["spend"]


def test_a_stream_with_no_finish_reason_is_asked_for_again_but_not_for_ever(site):
    for agent, answer in (((), "whole answer"), ((OTHER, "backed"), "'whole answer'")):
        replies = iter([Reply("half an", cut=True), Reply("whole answer")])
        run = site.start(lambda *_, replies=replies: next(replies), *agent)
        assert (run.result(PATIENCE), shown(run)) == (answer, "whole answer")
    run = site.start([Reply("half an", cut=True)])
    assert "give Durability stream=False" in str(failure_of(run))
    assert (site.model.billed, shown(run)) == ([0, 0, 0], "")


def test_readers_discard_the_text_that_a_validator_rejects(site):
    looking = Reply("Looking.", (("wind", {"city": "Oslo"}),))
    run = site.start([looking, Reply("a secret"), Reply("Calm.")], OTHER, "discreet")
    assert (run.result(PATIENCE), shown(run)) == ("'Calm.'", "Looking.Calm.")
    go_back(site, run, site.steps(run, "discreet.model")[-1], '--result="Windy."')
    assert (run.result(PATIENCE), shown(run)) == ("'Windy.'", "Looking.Windy.")
    run = site.start([looking, Reply("a secret"), Reply("another secret")], OTHER, "discreet")
    assert (failure_of(run).kind, shown(run)) == ("OutputRetriesExceeded", "Looking.")


def test_readers_discard_the_text_of_a_model_that_fails_midway(site):
    replies = iter([Reply("half an", cut=True), calling("double", number=1), Reply("whole")])
    run = site.start(lambda *_: next(replies))
    assert (run.result(PATIENCE), shown(run)) == ("whole", "whole")


def test_one_approval_pays_for_one_answer_of_the_model(site):
    run = site.start([calling("pay", cents=1)])
    run.signal(Signal(first := next(requests(run))["signal"], bool), True)
    assert run.result(PATIENCE) == "paid 1"
    go_back(site, run, site.steps(run, "helper.tool")[0])
    assert (run.result(PATIENCE), site.done()) == ("paid 1", [1, 1])
    go_back(site, run, site.steps(run, "helper.model")[0])
    run.signal(Signal(next(it["signal"] for it in requests(run) if it["signal"] != first), bool), False)
    assert (run.result(PATIENCE), site.done()) == ("The tool call was denied.", [1, 1])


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


class Payment(BaseModel):
    cents: Annotated[int, AfterValidator(lambda it: it * 100)]
    dry_run: bool = Field(False, validation_alias="dryRun")
    memo: str = Field("", exclude=True)
    email: str | None = None
    at: datetime

    @field_serializer("at")
    def day(self, at):
        return at.date().isoformat()


PAYMENT = {"cents": 5, "dryRun": True, "memo": "hi", "at": "2020-01-02T03:04:05"}


def send(payment: Payment, note: Annotated[str, AfterValidator(html.escape)]) -> str:
    return repr([payment, sorted(payment.model_fields_set), note])


def calls_once(*calls):
    """Returns a model that makes these calls, and then repeats what the tools said."""

    def model(messages, info):
        if len(messages) == 1:
            return ModelResponse([ToolCallPart(*it) for it in calls])
        return ModelResponse([TextPart(" | ".join(it.model_response_str() for it in messages[-1].parts))])

    return FunctionModel(model)


async def cap(ctx, *, call, tool_def, args):
    args["payment"].cents = 300
    return args | {"note": args["note"] + "!"}


async def repair(ctx, *, call, tool_def, args):
    return json.loads(args) | {"note": "<"}


async def describe(ctx, *, call, tool_def, args, result):
    return [repr(result), result]


@pytest.mark.parametrize(
    ("hooks", "cents", "note"),
    [
        ({}, 500, "a &amp; b"),
        ({"before_tool_execute": cap}, 300, "a &amp; b!"),
        ({"before_tool_validate": repair}, 500, "&lt;"),
    ],
)
def test_a_tool_gets_the_arguments_that_it_gets_outside(durable, hooks, cents, note):
    model = calls_once(("send", json.dumps({"payment": PAYMENT, "note": "a & b"})))
    agent = Agent(model, name="a", tools=[send], capabilities=[Hooks(**hooks), Durability(app := App())])

    async def work():
        return (await agent.run("go")).output

    said = in_the_kit(durable, app, agent, work)
    assert said == asyncio.run(work())
    assert said.startswith(f"[Payment(cents={cents}, dry_run=True, memo='hi'") and said.endswith(f"{note!r}]")


def test_a_hook_gets_the_result_that_it_gets_outside(durable):
    def quote() -> Payment:
        return Payment(**PAYMENT)

    model = calls_once(("quote", {}), ("weigh", {"parcel": {"netWeight": 3}, "times": 1}))
    capabilities = [Hooks(after_tool_execute=describe), Durability(app := App())]
    agent = Agent(model, name="a", tools=[quote, weigh], capabilities=capabilities)

    async def work():
        return (await agent.run("go")).output

    said = in_the_kit(durable, app, agent, work)
    assert said == asyncio.run(work()) and "Payment(cents=500, dry_run=True" in said and '{"netWeight":3}' in said


def test_a_changed_argument_that_cannot_be_stored_is_refused(durable):
    def log_in(password: SecretStr) -> str:
        return password.get_secret_value()

    hooks = Hooks(before_tool_execute=lambda ctx, **_: {"password": SecretStr("other")})
    model = calls_once(("log_in", {"password": "one"}))
    agent = Agent(model, name="a", tools=[log_in], capabilities=[hooks, Durability(app := App())])
    with pytest.raises(Failure, match="arguments of 'log_in' differ .* make the change in the tool"):
        in_the_kit(durable, app, agent, lambda: agent.run("go"))


def asking(app, agent, **options):
    @app.workflow
    async def ask(cx):
        return (await agent.run("go", **options)).output

    return ask


def test_an_override_runs_in_the_kit_and_an_approval_can_change_the_arguments(durable):
    tools = [Tool(send, requires_approval=True)]
    agent = Agent("openai-chat:unreachable", name="a", tools=tools, capabilities=[Durability(app := App())])
    with agent.override(model=calls_once(("send", {"payment": PAYMENT, "note": ""}))):
        run = durable(asking(app, agent))
        changed = ToolApproved(override_args={"payment": PAYMENT | {"cents": 7}, "note": "&"})
        run.signal(Signal(run.streamed[0]["signal"], ToolApproved), changed)
        assert run.result().startswith("[Payment(cents=700, ") and run.result().endswith("'&amp;']")
        run.assert_replays()


def test_each_call_of_an_inner_agent_has_its_own_key_in_every_attempt(durable):
    keys, step = [], TestAttempt()

    def write(text: str) -> str:
        assert current_attempt().idempotency_key == current_attempt().idempotency_key
        return current_attempt().idempotency_key

    async def delegate() -> str:
        inner = Agent(calls_once(*(("write", {"text": it}) for it in "aab")), tools=[write])
        keys.append({*(await inner.run("go")).output.split(" | "), current_attempt().idempotency_key})
        if len(keys) == 1:
            raise ConnectionError
        return "done"

    durability = Durability(app := App(), tool_options={"attempts": 2})
    agent = Agent(calls_once(("delegate", {})), name="a", tools=[delegate], capabilities=[durability])
    activities = Durability.from_agent(agent).activities
    run = durable(asking(app, agent))
    for activity in activities:
        run.mock(activity, partial(activity, step))
    assert run.result() == "done"
    assert keys[0] == keys[1] and len(keys[0]) == 4 and step.idempotency_key in keys[0]


def test_what_was_forgotten_is_named(durable):
    async def model(messages, info):
        # So does OpenAI's client.
        return await asyncio.to_thread(ModelResponse, [])

    with pytest.raises(AssertionError, match=r"capabilities=\[Durability\(app\)\]"):
        durable(asking(App(), Agent(FunctionModel(model)))).result()
    agent = Agent(TestModel(), name="a", capabilities=[Durability(app := App())])
    with pytest.raises(Failure, match="deps_type=Parcel"):
        durable(asking(app, agent, deps=Parcel(netWeight=1))).result()


def test_chaos_lets_a_model_answer_anew_but_not_a_tool(durable_chaos, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with MockModel() as model:
        for name, value in model.environment.items():
            monkeypatch.setenv(name, value)
        model.script = lambda turn, said: Reply(*said) if turn else calling("triple", number=2)
        run = durable_chaos.start(CHAT, 9)
        assert durable_chaos.run(APP, f"--hang-timeout={PATIENCE}s")["repeated"]["helper.model"]["different_results"]
        assert durable_chaos.result(run, CHAT) == "6"
        model.script = lambda turn, said: Reply(*said) if turn else calling("process")
        durable_chaos.start(CHAT, 9)
        with pytest.raises(AssertionError, match='not idempotent: "helper.tool.process"'):
            durable_chaos.run(APP, f"--hang-timeout={PATIENCE}s")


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
