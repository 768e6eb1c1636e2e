"""A pydantic-ai agent, and the workflow that runs it. The workers run this file."""

from dataclasses import dataclass
from datetime import timedelta

from model import MODEL, spend
from pydantic_ai import Agent

from durable_worker import App, Context, Limit
from durable_worker.pydantic_ai import Durability

app = App()
durability = Durability[str](
    app,
    tool_options={"limit": Limit("tools", concurrency_per_key=2), "limit_key": lambda tenant: tenant},
    answer_timeout=timedelta(hours=1),
)
assistant = Agent(MODEL, name="assistant", deps_type=str, capabilities=[durability])


@assistant.tool_plain(metadata={"durable": {"attempts": 3}})
async def search(word: str) -> str:
    await spend("search", word)
    return f"found {word}"


# One approval is for one try, so not even a crash repeats this tool.
@assistant.tool_plain(requires_approval=True, metadata={"durable": {"at_most_once": True}})
async def email(word: str) -> str:
    await spend("email", word)
    return f"emailed {word}"


@dataclass
class Question:
    tenant: str
    text: str


@app.workflow
async def answer(cx: Context, question: Question) -> str:
    try:
        return (await assistant.run(question.text, deps=question.tenant)).output.strip()
    finally:
        # A cancelled step ends before its attempt does. With this, a run that has ended spends nothing more.
        await cx.settled()


if __name__ == "__main__":
    app.main()
