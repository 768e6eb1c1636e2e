"""Values as JSON, converted by their declared types."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from typing import Any, Generic, TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

T = TypeVar("T")

Duration = timedelta | float
"""A number is in seconds."""

NOTHING: Any = None
"""The default of an input, for what takes none."""

# By default pydantic writes infinity as null, and takes bytes for UTF-8.
_CONFIG = ConfigDict(ser_json_inf_nan="strings", ser_json_bytes="base64", val_json_bytes="base64")


@dataclass(frozen=True)
class Blob:
    """A small reference to up to 256 MiB in the database. Pass it through a workflow in place of the bytes."""

    blob: str
    bytes: int


class Codec(Generic[T]):
    def __init__(self, kind: Any) -> None:
        # A model or a dataclass takes no configuration from outside, but a tuple that holds one does.
        self._adapter: TypeAdapter[tuple[T]] = TypeAdapter(tuple[kind], config=_CONFIG)
        self._is_typed = kind is not Any
        if "_serialize_secret" in str(self._adapter.core_schema):
            raise TypeError("it has a secret, which would be stored as asterisks")

    def encode(self, value: T, what: str) -> str:
        try:
            text = self._adapter.dump_json((value,), by_alias=True, round_trip=True, warnings="error")[1:-1].decode()
        except PydanticSerializationError as error:
            why = " ".join(str(error).split())
            raise TypeError(f"the {what} is not of its declared type, or cannot be JSON: {why}") from None
        # Writing lets None pass for any type.
        if self._is_typed and "null" in text:
            try:
                self.decode(text, what)
            except ValueError as error:
                raise TypeError(str(error)) from None
        return text

    def decode(self, text: str, what: str) -> T:
        """Raises ValueError."""
        try:
            return self._adapter.validate_json(f"[{text}]")[0]
        except ValidationError as error:
            faults = [": ".join([*map(str, it["loc"][1:]), it["msg"]]) for it in error.errors()[:5]]
            raise ValueError(f"the {what} does not have the expected type: {'; '.join(faults)}") from None


codec: Callable[[Any], Codec[Any]] = lru_cache(maxsize=1024)(Codec)


def encode(value: object, what: str) -> str:
    """For a value that has no declared type."""
    return codec(Any).encode(value, what)


def milliseconds(duration: Duration) -> int:
    if not isinstance(duration, timedelta | int | float):
        raise TypeError(f"a duration is a timedelta or a number of seconds, and not {duration!r}")
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    return round(min(max(seconds, 0), 1e12) * 1000)
