"""The agent: a workflow that loops over a model and its tools. The workers run this file."""

from dataclasses import dataclass
from datetime import timedelta

import model
from model import Message, ToolCall

from durable_worker import App, Attempt, Context, Failure, Limit, Update

MAX_TURNS = 10
RISKY_TOOLS = {"email"}
APPROVAL_TIMEOUT = timedelta(hours=1)


@dataclass
class Question:
    tenant: str
    text: str


@dataclass
class Turn:
    text: str
    calls: list[ToolCall]


@dataclass
class Job:
    tenant: str
    call: ToolCall


@dataclass
class Decision:
    request: str
    approved: bool


class NotPending(Failure):
    pass


class TooManyTurns(Failure):
    pass


app = App()
DECIDE = Update("decide", Decision, None)
TOOLS = Limit("tools", concurrency_per_key=2)


@app.activity(attempts=5, attempt_timeout=timedelta(minutes=10))
async def think(attempt: Attempt, messages: list[Message]) -> Turn:
    # Cancelling the run cancels this task, which is what stops the spending.
    turn = Turn("", [])
    async for part in model.complete(messages, account=attempt.run_id):
        if isinstance(part, ToolCall):
            turn.calls.append(part)
        else:
            turn.text += part
            await attempt.astream(part)
    return turn


@app.activity(attempts=3, limit=TOOLS, limit_key=lambda job: job.tenant)
async def use_tool(attempt: Attempt, job: Job) -> str:
    return await model.use(job.call, account=attempt.run_id)


class Approvals:
    """The calls that wait for a person. They are the run's progress, so a page that opens late still sees them."""

    def __init__(self, cx: Context) -> None:
        self.cx = cx
        self.pending: dict[str, ToolCall] = {}
        self.decided: dict[str, bool] = {}
        cx.on_update(DECIDE, self.decide)

    def decide(self, decision: Decision) -> None:
        # A decision names its request, so a late or repeated click cannot approve another call.
        if self.pending.pop(decision.request, None) is None:
            raise NotPending(f"{decision.request} is not waiting for a decision")
        self.decided[decision.request] = decision.approved

    async def ask(self, request: str, call: ToolCall) -> bool:
        self.pending[request] = call
        self.cx.set_progress(self.pending)
        try:
            await self.cx.timeout(APPROVAL_TIMEOUT, self.cx.until(lambda: request in self.decided))
            return self.decided[request]
        except TimeoutError:
            return False
        finally:
            self.pending.pop(request, None)
            self.cx.set_progress(self.pending)


@app.workflow
async def agent(cx: Context, question: Question) -> str:
    approvals = Approvals(cx)

    async def answer(request: str, call: ToolCall) -> Message:
        risky = call.name in RISKY_TOOLS
        if risky and not await approvals.ask(request, call):
            return Message("tool", f"{call.name} was not approved")
        # One approval is for one try, so not even a crash repeats a risky tool.
        tool = use_tool.with_options(attempts=1, at_most_once=True) if risky else use_tool
        try:
            return Message("tool", await cx.call(tool, Job(question.tenant, call)))
        except Failure as failure:
            return Message("tool", f"{call.name} failed: {failure.kind}")

    messages = [Message("user", question.text)]
    try:
        for number in range(MAX_TURNS):
            turn = await cx.call(think, messages)
            if not turn.calls:
                return turn.text.strip()
            messages.append(Message("assistant", turn.text))
            messages += await cx.all(answer(f"{number}.{index}", call) for index, call in enumerate(turn.calls))
        raise TooManyTurns(f"no answer after {MAX_TURNS} turns")
    finally:
        # A cancelled step ends before its attempt does. With this, a run that has ended spends nothing more.
        await cx.settled()


if __name__ == "__main__":
    app.main()
