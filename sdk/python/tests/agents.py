"""An app of pydantic-ai agents, whose model is at OPENAI_BASE_URL."""

import json
import os
import signal
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

from fastmcp import FastMCP
from pydantic import BaseModel
from pydantic_ai import Agent, CallDeferred, DeferredToolRequests, FunctionToolset, ModelRetry, RunContext, UsageLimits
from pydantic_ai.capabilities import HandleDeferredToolCalls, ModelFallback
from pydantic_ai.exceptions import FallbackExceptionGroup, ModelHTTPError, ModelRequestRejectedError
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.test import TestModel
from pydantic_ai.toolsets import DynamicToolset

from durable_worker import App, Context, Query
from durable_worker.pydantic_ai import Durability, current_attempt

MODEL = "openai-chat:mock"
PROCESSES = Query("processes", None, list[int])
app = App()


def note(what):
    with Path("ledger").open("a") as ledger:
        ledger.write(json.dumps([what, os.getpid(), os.getppid()]) + "\n")


@dataclass
class Customer:
    name: str
    credit: Decimal


helper = Agent(
    MODEL, name="helper", deps_type=Customer, capabilities=[Durability(app, model_options={"backoff": 0.01})]
)


@helper.instructions
def greet(ctx: RunContext[Customer]) -> str:
    return f"You help {ctx.deps.name}."


@helper.tool_plain
def double(number: int) -> int:
    note(number)
    if (mark := Path(f"die-at-{number}")).exists():
        mark.unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    if number < 0:
        raise ModelRetry("give a number from 0")
    return number * 2


@helper.tool_plain
async def triple(number: int) -> int:
    note(number)
    return number * 3


@helper.tool
def credit(ctx: RunContext[Customer], day: date) -> str:
    return f"{ctx.deps.credit!r} on {day:%A}"


@helper.tool_plain(requires_approval=True)
def pay(cents: int) -> str:
    note(cents)
    return f"paid {cents}"


@helper.tool_plain
def ask_human(question: str) -> str:
    raise CallDeferred


@helper.tool_plain
def broken() -> str:
    note("broken")
    raise KeyError("oops")


@helper.tool_plain(metadata={"durable": {"attempts": 3, "backoff": 0.01}})
def flaky() -> str:
    note(current_attempt().idempotency_key)
    if current_attempt().number < 3:
        raise ConnectionError
    return "at last"


@helper.tool
def history(ctx: RunContext[Customer]) -> int:
    return len(ctx.messages)


@helper.tool
async def delegate(ctx: RunContext[Customer]) -> str:
    return (await Agent(TestModel(custom_output_text="delegated")).run("go", usage=ctx.usage)).output


@helper.tool_plain
def process() -> int:
    return os.getpid()


@helper.tool
def spend(ctx: RunContext[Customer]) -> str:
    note("spend")
    ctx.deps.credit -= 1
    return "spent"


@app.workflow
async def chat(cx: Context, most_requests: int = 100) -> str:
    cx.on_query(PROCESSES, lambda _: [os.getpid(), os.getppid()])
    limits = UsageLimits(request_limit=most_requests)
    return (await helper.run("go", deps=Customer("Ann", Decimal("4.90")), usage_limits=limits)).output


@app.workflow
async def careful_chat(cx: Context) -> str:
    try:
        return await chat(cx)
    except ModelHTTPError as error:
        return f"{error.status_code} {isinstance(error, ModelRequestRejectedError)} {len(error.body['message'])}"


class Forecast(BaseModel):
    day: date
    degrees: int


server = FastMCP("weather")


@server.tool
def degrees(city: str) -> int:
    return len(city)


def wind(city: str) -> str:
    return f"calm in {city}"


async def count_events(ctx, events):
    async for event in events:
        note(event.event_kind)


async def post_token(ctx, requests, token):
    note(token)


def approving(name, *others, output_type=str, **options):
    agent = Agent(MODEL, name=name, output_type=output_type, capabilities=[Durability(app, **options), *others])
    agent.tool_plain(requires_approval=True)(pay)
    return agent


def discreet(name):
    agent = Agent(MODEL, name=name, tools=[wind], capabilities=[Durability(app)])

    @agent.output_validator
    def check(text: str) -> str:
        if "secret" in text:
            raise ModelRetry("keep that to yourself")
        return text

    return agent


OTHERS = {
    it.name: it
    for it in (
        Agent(
            MODEL,
            name="forecaster",
            output_type=Forecast,
            toolsets=[MCPToolset(server, id="mcp"), DynamicToolset(lambda ctx: FunctionToolset([wind]), id="dynamic")],
            capabilities=[Durability(app, event_stream_handler=count_events)],
        ),
        Agent(MODEL, name="falling", capabilities=[ModelFallback("openai-chat:spare"), Durability(app)]),
        Agent(FallbackModel(MODEL, "openai-chat:spare"), name="chained", capabilities=[Durability(app)]),
        discreet("discreet"),
        Agent(
            FallbackModel(MODEL, "openai-chat:spare"),
            name="backed",
            capabilities=[Durability(app, model_options={"backoff": 0.01})],
        ),
        approving("impatient", answer_timeout=0.05),
        approving("returning", output_type=[str, DeferredToolRequests]),
        approving("posting", HandleDeferredToolCalls(post_token, id="post")),
    )
}


@app.workflow
async def other(cx: Context, name: str) -> str:
    try:
        output = (await OTHERS[name].run("go")).output
    except FallbackExceptionGroup as group:
        output = [it.status_code for it in group.exceptions]
    return repr(output)


if __name__ == "__main__":
    app.main()
