"""Checks that a decoded value is the one that was sent. `==` overlooks zones, private attributes and classes."""

import dataclasses
from collections import deque
from collections.abc import Mapping
from datetime import datetime, time
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from numbers import Number
from typing import Any

from pydantic import BaseModel

_SIMPLE = (str, int, bool, type(None), bytes)


def difference(sent: Any, got: Any, seen: frozenset[int] = frozenset()) -> str | None:
    """Describes where and how two values differ, or returns None.

    An instance of a subclass of a built-in type may arrive as an equal value of that built-in type.
    """
    if sent is got or (type(sent) is type(got) and type(sent) in _SIMPLE and sent == got) or id(sent) in seen:
        return None
    if _has_fields(sent):
        if generic_origin(type(sent)) is generic_origin(type(got)):
            return _first(attributes(sent), attributes(got), seen | {id(sent)})
    elif isinstance(sent, Mapping) and isinstance(got, Mapping):
        return _first(sent, got, seen)
    elif isinstance(sent, list | tuple | deque) and (isinstance(sent, type(got)) or type(sent) is tuple):
        if isinstance(got, list | tuple | deque):
            return _first(dict(enumerate(sent)), dict(enumerate(got)), seen) if sent or got else None
    elif _is_equal(sent, got):
        return None
    return f"it would arrive as another value ({type(sent).__qualname__} as {type(got).__qualname__})"


def _first(sent: Mapping[Any, Any], got: Mapping[Any, Any], seen: frozenset[int]) -> str | None:
    if len(sent) != len(got):
        return f"it would arrive with {len(got)} parts, and has {len(sent)}"
    for place, item in sent.items():
        if found := difference(item, got[place], seen) if place in got else "it would be lost":
            return f"{place}: {found}"
    return None


def _is_equal(sent: Any, got: Any) -> bool:
    if not isinstance(sent, type(got)):
        return isinstance(sent, Number) and isinstance(got, float | Decimal) and bool(sent == got)
    if isinstance(sent, datetime | time):
        # In the hour that repeats as clocks go back, `==` finds a time unequal to every time in another zone.
        return all(view(sent) == view(got) for view in (_wall_clock, lambda it: (it.utcoffset(), it.fold)))
    if isinstance(sent, float | Decimal):
        return str(sent) == str(got) or bool(sent == got)
    return bool(sent == got)


def _wall_clock(value: datetime | time) -> object:
    return value.replace(tzinfo=None)


def _has_fields(value: object) -> bool:
    if isinstance(value, type | Enum) or callable(value) and not dataclasses.is_dataclass(value):
        return isinstance(value, BaseModel)
    return isinstance(value, BaseModel) or dataclasses.is_dataclass(value) or type(value).__eq__ is object.__eq__


def generic_origin(cls: type) -> type:
    """Returns `Box` for `Box[int]`. pydantic makes a class of the latter, whose instances equal those of `Box`."""
    return getattr(cls, "__pydantic_generic_metadata__", {}).get("origin") or cls


def family(cls: type[Any]) -> list[type]:
    """A class, and all of its subclasses that have been loaded."""
    return list(dict.fromkeys([cls, *(it for subclass in cls.__subclasses__() for it in family(subclass))]))


def attributes(value: object) -> dict[str, Any]:
    """Returns all of an instance's attributes, except the values of cached properties."""
    names, cached = _layout(type(value).__mro__)
    held = {name: it for name, it in getattr(value, "__dict__", {}).items() if name not in cached}
    return held | {name: getattr(value, name) for name in names if hasattr(value, name)}


@lru_cache(maxsize=1024)
def _layout(bases: tuple[type, ...]) -> tuple[list[str], set[str]]:
    members = {name: type(it).__name__ for base in reversed(bases) for name, it in vars(base).items()}
    slots = [name for name, kind in members.items() if kind == "member_descriptor" and name != "__suppress_context__"]
    # A field that is not given to the constructor may have its value in the class.
    slots += [it.name for it in dataclasses.fields(bases[0])] if dataclasses.is_dataclass(bases[0]) else []
    return slots, {"__orig_class__", *(name for name, kind in members.items() if kind == "cached_property")}
