"""A shape is a compiled type. It says how a value becomes JSON and hints, and how the value is restored."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

T = TypeVar("T")

Hint = Mapping[str, Any]
"""What JSON cannot say about one value. Journals hold these, so a key never changes its meaning."""

NO_HINT: Hint = {}
Written = tuple[Any, Hint]

# How well a shape suits a value: it would lose the value's class, it keeps the class, or it is made for that class.
LOOSELY, WELL, EXACTLY = range(3)


class Misfit(ValueError):
    """A value and its type disagree. The message begins with the place in the value."""


class Shape:
    name = "Any"
    """The name that tells a union's members apart. It omits whatever a deploy may change, such as the module."""

    def write(self, value: Any) -> Written:
        raise NotImplementedError

    def read(self, data: Any, hint: Hint) -> Any:
        """Restores a value from the output of `write`, without calling a constructor or a validator."""
        raise NotImplementedError

    def suits(self, value: object) -> int:
        return LOOSELY

    def screen(self, data: Any) -> Any:
        """Prepares JSON from outside for pydantic, which would round its decimals and overlook its misspelt keys."""
        return data

    def likeness(self, data: Any) -> int:
        """Returns how many keys of this JSON the shape knows, or -1 if the JSON is plainly of another type."""
        return -1 if isinstance(data, list | dict) else 0

    def obstacle(self, seen: set["Shape"]) -> str | None:
        """Returns the reason why no value of this type can be converted, if there is one."""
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
    """Combines the hints of a collection's members. They are often all the same, and are then stored once."""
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
    """Whether the value survives a round trip through JSON with no hints."""
    kind = type(value)
    if kind is dict:
        return all(type(key) is str for key in value) and all(map(is_json, value.values()))
    if kind is list:
        return all(map(is_json, value))
    return kind is str or kind is int or kind is bool or value is None or (kind is float and math.isfinite(value))
