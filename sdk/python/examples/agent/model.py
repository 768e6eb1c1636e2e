"""Stands in for a model, and keeps a ledger of what it and the tools would have cost."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from pathlib import Path

from pydantic_ai import ModelMessage, ToolReturnPart
from pydantic_ai.models.function import AgentInfo, DeltaToolCall, DeltaToolCalls, FunctionModel

from durable_worker.pydantic_ai import current_attempt

LEDGER = Path("ledger.jsonl")
HOLD = Path("hold")


async def complete(messages: list[ModelMessage], _: AgentInfo) -> AsyncIterator[str | DeltaToolCalls]:
    """Asks for a tool for each `search:…` or `email:…` in the question, and then repeats what the tools said."""
    results = [str(part.content) for part in messages[-1].parts if isinstance(part, ToolReturnPart)]
    text = f"Done: {', '.join(results)}" if results else messages[0].parts[-1].content
    for place, word in enumerate(text.split()):
        name, _, argument = word.partition(":")
        if not results and name in ("search", "email"):
            yield {place: DeltaToolCall(name, json.dumps({"word": argument}))}
        else:
            await spend("token", word)
            yield f"{word} "


MODEL = FunctionModel(stream_function=complete)


async def spend(kind: str, text: str) -> None:
    """Charges for some work, and takes a moment over it. The word `hold` lasts while a file of that name exists."""
    record({"run": current_attempt().run_id, "kind": kind, "text": text, "pid": os.getpid()})
    await asyncio.sleep(0.03)
    while text == "hold" and HOLD.exists():
        await asyncio.sleep(0.03)


def record(line: dict[str, object]) -> None:
    with LEDGER.open("a") as ledger:
        ledger.write(json.dumps(line) + "\n")
