"""What a declared type says about its values: how each becomes JSON and hints, and how it is put together again."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

T = TypeVar("T")

Hint = Mapping[str, Any]
"""What JSON cannot say about one value. Journals hold these, so a key never changes its meaning."""

NO_HINT: Hint = {}
Written = tuple[Any, Hint]

# How well a shape suits a value: it would lose the value's class, it keeps that, or it is made for that very class.
LOOSELY, WELL, EXACTLY = range(3)


class Misfit(ValueError):
    """A value and its type disagree. The message begins with the place in the value."""


class Shape:
    name = "Any"
    """It tells the members of a union apart, so it holds nothing that a deploy may move, such as a module."""

    def write(self, value: Any) -> Written:
        raise NotImplementedError

    def read(self, data: Any, hint: Hint) -> Any:
        """Restores what `write` gave, with no constructor or validator."""
        raise NotImplementedError

    def suits(self, value: object) -> int:
        return LOOSELY

    def screen(self, data: Any) -> Any:
        """Prepares JSON from outside for pydantic, which would round its decimals and overlook its misspelt keys."""
        return data

    def likeness(self, data: Any) -> int:
        """How many keys of this JSON it knows, or -1 if the JSON is plainly of another type."""
        return -1 if isinstance(data, list | dict) else 0

    def obstacle(self, seen: set["Shape"]) -> str | None:
        """Why no value of this type can ever pass."""
        return None

    def refuse(self, value: object) -> Misfit:
        return Misfit(f"expected {self.name}, and got {type(value).__qualname__}")


class Number(float):
    """A number with a fraction, that remembers how it was written."""

    def __init__(self, text: str) -> None:
        self.text = text


def at(place: object, action: Callable[..., T], *arguments: Any) -> T:
    try:
        return action(*arguments)
    except Misfit as misfit:
        raise Misfit(f"{place}: {misfit}") from None


def gather(hints: Iterable[tuple[object, Hint]]) -> Hint:
    """The hints of a collection's members, which are often all the same."""
    every = {str(place): hint for place, hint in hints}
    if not any(every.values()):
        return NO_HINT
    first = next(iter(every.values()))
    if all(hint == first for hint in every.values()):
        return {"each": first}
    return {"at": {place: hint for place, hint in every.items() if hint}}


def pick(hints: Hint, place: object) -> Hint:
    return (hints.get("each") or hints.get("at", NO_HINT).get(str(place)) or NO_HINT) if hints else NO_HINT


def is_json(value: Any) -> bool:
    """Whether JSON alone brings it back as it is."""
    kind = type(value)
    if kind is dict:
        return all(type(key) is str for key in value) and all(map(is_json, value.values()))
    if kind is list:
        return all(map(is_json, value))
    return kind is str or kind is int or kind is bool or value is None or (kind is float and math.isfinite(value))
