"""The shapes of values that have no parts."""

import importlib
import math
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from enum import Enum
from functools import cached_property
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json, to_jsonable_python

from .schema import CONFIG, explain
from .shape import EXACTLY, LOOSELY, NO_HINT, WELL, Hint, Misfit, Number, Shape, Written


class Scalar(Shape):
    def __init__(self, cls: type) -> None:
        self.cls, self.name = cls, cls.__name__

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.cls, config=CONFIG)

    def suits(self, value: object) -> int:
        return EXACTLY if type(value) is self.cls else LOOSELY

    def write(self, value: Any) -> Written:
        if not isinstance(value, self.cls) or (self.cls is date and isinstance(value, datetime)):
            raise self.refuse(value)
        return self._adapter.dump_python(value, mode="json"), NO_HINT

    def read(self, data: Any, hint: Hint) -> Any:
        if type(data) is self.cls:
            return data
        try:
            return self._adapter.validate_json(to_json(data))
        except ValidationError as error:
            raise Misfit(explain(error)) from None


class Native(Scalar):
    """A scalar that JSON has a type for."""

    def write(self, value: Any) -> Written:
        return (value, NO_HINT) if type(value) is self.cls else super().write(value)


class Float(Scalar):
    def suits(self, value: object) -> int:
        return WELL if type(value) is int else super().suits(value)

    def write(self, value: Any) -> Written:
        if not isinstance(value, float | int):
            raise self.refuse(value)
        if math.isfinite(value):
            return float(value), NO_HINT
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity", NO_HINT


class Exact(Scalar):
    """A decimal, which never passes through a float."""

    def write(self, value: Any) -> Written:
        is_equal_number = type(value) in (int, float) and Decimal(repr(value)) == value
        return super().write(Decimal(repr(value)) if is_equal_number else value)

    def read(self, data: Any, hint: Hint) -> Any:
        try:
            return Decimal(str(data))
        except ArithmeticError:
            raise self.refuse(data) from None

    def screen(self, data: Any) -> Any:
        return data.text if isinstance(data, Number) else data


class Zoned(Scalar):
    """A datetime or a time. Its text has only an offset, so the name of its zone goes in the hint."""

    def write(self, value: Any) -> Written:
        text, _ = super().write(value)
        if (offset := value.utcoffset()) and offset % timedelta(minutes=1):
            # pydantic leaves out the seconds of an offset.
            text = value.isoformat()
        return text, _describe_zone(value.tzinfo) | ({"fold": 1} if value.fold else {})

    def read(self, data: Any, hint: Hint) -> Any:
        try:
            value: Any = (datetime if self.cls is datetime else time).fromisoformat(data)
        except (TypeError, ValueError):
            value = super().read(data, hint)
        if "zone" not in hint:
            return value.replace(fold=1) if "fold" in hint else value
        zone = _find_zone(hint)
        local = value.replace(tzinfo=zone, fold=hint.get("fold", 0))
        # If the zone's rules have changed since the value was written, the instant is kept rather than the local time.
        is_kept = self.cls is time or (local.utcoffset() == value.utcoffset() and hint.get("of") != "pytz")
        return local if is_kept else value.astimezone(zone)


def _describe_zone(zone: Any) -> dict[str, Any]:
    if zone is None or zone is UTC:
        return {}
    library = type(zone).__module__.partition(".")[0]
    if isinstance(zone, ZoneInfo) and zone.key:
        return {"zone": zone.key}
    if library == "pytz" and zone.zone:
        return {"zone": zone.zone, "of": library}
    if library == "dateutil" and "zoneinfo/" in getattr(zone, "_filename", ""):
        return {"zone": zone._filename.rpartition("zoneinfo/")[2], "of": library}
    if (offset := zone.utcoffset(None)) is None:
        raise Misfit(f"the time zone {zone!r} has no name that can be stored: use zoneinfo.ZoneInfo")
    if isinstance(zone, timezone) and zone.tzname(None) != timezone(offset).tzname(None):
        return {"zone": zone.tzname(None), "offset": offset.total_seconds()}
    return {}


def _find_zone(hint: Hint) -> tzinfo:
    zone: tzinfo
    if "offset" in hint:
        zone = timezone(timedelta(seconds=hint["offset"]), hint["zone"])
    elif hint.get("of") == "pytz":
        zone = importlib.import_module("pytz").timezone(hint["zone"])
    elif hint.get("of") == "dateutil":
        # ZoneInfo refuses a name that is a path, which dateutil would open.
        zone = importlib.import_module("dateutil.tz").gettz(ZoneInfo(hint["zone"]).key)
    else:
        zone = ZoneInfo(hint["zone"])
    return zone


class OneOf(Shape):
    """A `Literal` or an enum. For a `Flag`, the enum's class also makes the combinations of members."""

    def __init__(self, members: Iterable[Any], cls: type[Enum] | None = None) -> None:
        self._members, self._cls = [(it, _jsonable(it)) for it in members], cls
        self.name = cls.__qualname__ if cls else "Literal"

    def suits(self, value: object) -> int:
        is_member = any(type(it) is type(value) and it == value for it, _ in self._members)
        return EXACTLY if is_member or type(value) is self._cls else LOOSELY

    def write(self, value: Any) -> Written:
        if type(value) is not self._cls and not any(it == value for it, _ in self._members):
            raise self.refuse(value)
        return _jsonable(value), NO_HINT

    def read(self, data: Any, hint: Hint) -> Any:
        for member, written in self._members:
            if type(written) is type(data) and written == data:
                return member
        try:
            if self._cls:
                return self._cls(data)
        except ValueError:
            pass
        raise Misfit(f"{data!r:.80} is not one of the values of this {self.name}")

    def likeness(self, data: Any) -> int:
        return 0 if self._cls or any(written == data for _, written in self._members) else -1


def _jsonable(value: object) -> Any:
    return to_jsonable_python(value, bytes_mode="base64")


SCALARS: dict[str, Scalar] = {
    "none": Native(type(None)),
    "bool": Native(bool),
    "int": Native(int),
    "str": Native(str),
    "float": Float(float),
    "decimal": Exact(Decimal),
    "bytes": Scalar(bytes),
    "date": Scalar(date),
    "datetime": Zoned(datetime),
    "time": Zoned(time),
    "timedelta": Scalar(timedelta),
    "uuid": Scalar(UUID),
}
"""The scalar shapes, by pydantic's name for each type."""
