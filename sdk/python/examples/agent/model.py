"""Stands in for a model's API and its tools, and keeps a ledger of what they would have cost."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

LEDGER = Path("ledger.jsonl")
HOLD = Path("hold")


@dataclass
class Message:
    role: Literal["user", "assistant", "tool"]
    text: str


@dataclass
class ToolCall:
    name: str
    argument: str


async def complete(messages: list[Message], account: str) -> AsyncIterator[str | ToolCall]:
    """Asks for a tool for each `search:…` or `email:…` in the question, and then repeats what the tools said."""
    results = [message.text for message in messages if message.role == "tool"]
    words = f"Done: {', '.join(results)}".split() if results else messages[0].text.split()
    for word in words:
        name, _, argument = word.partition(":")
        if not results and name in ("search", "email"):
            yield ToolCall(name, argument)
        else:
            await spend(account, "token", word)
            yield f"{word} "


async def use(call: ToolCall, account: str) -> str:
    await spend(account, call.name, call.argument)
    return f"{'emailed' if call.name == 'email' else 'found'} {call.argument}"


async def spend(account: str, kind: str, text: str) -> None:
    """Charges for some work, and takes a moment over it. The word `hold` lasts while a file of that name exists."""
    record({"account": account, "kind": kind, "text": text, "pid": os.getpid()})
    await asyncio.sleep(0.03)
    while text == "hold" and HOLD.exists():
        await asyncio.sleep(0.03)


def record(line: dict[str, object]) -> None:
    with LEDGER.open("a") as ledger:
        ledger.write(json.dumps(line) + "\n")
