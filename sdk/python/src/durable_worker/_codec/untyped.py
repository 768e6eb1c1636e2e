"""Values under `Any`, or in a function with no annotations. A hint can name only the standard types that are here."""

import dataclasses
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel

from .compare import difference
from .containers import COLLECTIONS, MAPS, Collection, Map
from .scalars import SCALARS, Scalar
from .shape import LOOSELY, NO_HINT, WELL, Hint, Misfit, Shape, Written, is_json

_OTHERS = (Path, PurePosixPath, Fraction, complex, IPv4Address, IPv6Address, IPv4Network, IPv6Network)
_SCALARS = {it.cls: it for it in (*SCALARS.values(), *map(Scalar, _OTHERS))}
_BY_NAME = {it.name: it for it in _SCALARS.values()}


class Untyped(Shape):
    def __init__(self, shape_of: Callable[[Any], Shape] | None = None) -> None:
        """With `shape_of` this shape writes the program's own classes too, for a reader that will declare them."""
        self._shape_of = shape_of
        self._collection, self._map = Collection(COLLECTIONS, self), Map(MAPS, self, self)

    def suits(self, value: object) -> int:
        return WELL if type(value) in _SCALARS or type(value) in COLLECTIONS + MAPS else LOOSELY

    def write(self, value: Any) -> Written:
        if isinstance(value, Enum | BaseModel) or dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
            return self._write_instance(value)
        if isinstance(value, MAPS):
            return self._map.write(value)
        if isinstance(value, COLLECTIONS):
            return self._collection.write(value)
        if is_json(value):
            return value, NO_HINT
        if scalar := next((_SCALARS[cls] for cls in type(value).__mro__ if cls in _SCALARS), None):
            data, hint = scalar.write(value)
            return data, hint if type(data) is scalar.cls else {"is": scalar.name, **hint}
        return self._write_instance(value)

    def _write_instance(self, value: Any) -> Written:
        name = type(value).__qualname__
        if self._shape_of is None:
            remedy = f"annotate it as {name}, or convert it to a dict or a scalar first"
            raise Misfit(f"a {name} where no type is declared would arrive as plain JSON: {remedy}")
        shape = self._shape_of(type(value))
        data, hint = shape.write(value)
        if found := difference(value, shape.read(data, hint)):
            raise Misfit(found)
        return data, {**hint, "class": name}

    def read(self, data: Any, hint: Hint) -> Any:
        if not hint or "class" in hint:
            return data
        if isinstance(data, list | dict):
            return (self._map if isinstance(data, dict) else self._collection).read(data, hint)
        return scalar.read(data, hint) if (scalar := _BY_NAME.get(hint.get("is", ""))) else data

    def likeness(self, data: Any) -> int:
        return 0


UNTYPED = Untyped()
