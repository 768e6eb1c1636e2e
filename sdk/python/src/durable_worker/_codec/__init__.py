"""Values as JSON, converted by their declared types. The receiver gets what the sender had, or the sender is told.

A value's text is its JSON. Unless it is plain, a separator and hints follow, which mark it as Python's and say what
JSON cannot. A marked value is restored as it was. Any other is from outside, and pydantic validates it.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, Generic, TypeVar

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, from_json, to_json

from .compare import difference
from .compiler import compile_shape, shape_of
from .schema import adapt, explain, is_plain, unwrap
from .shape import NO_HINT, Misfit, Number, is_json
from .untyped import Untyped

T = TypeVar("T")

FORMAT = 3
"""The format of new runs. Those of earlier formats go on converting values as they did, with no hints."""

SEPARATOR = "\x1e"


class Codec(Generic[T]):
    def __init__(self, kind: Any) -> None:
        self._adapter = adapt(kind)
        self._to_json, self._validate = self._adapter.serializer.to_json, self._adapter.validator.validate_json
        self._is_typed = kind is not Any
        if "_serialize_secret" in str(self._adapter.core_schema):
            raise TypeError("it has a secret, which would be stored as asterisks")
        schema, definitions = unwrap(self._adapter)
        self._is_plain, self._is_loose = is_plain(schema), is_plain(schema, "any")
        self._has_float = "'float'" in str(schema)
        self._shape = compile_shape(schema, definitions)
        if obstacle := self._shape.obstacle(set()):
            raise TypeError(obstacle)

    def encode(self, value: T, what: str, format: int = FORMAT) -> str:
        """Raises TypeError."""
        try:
            if format < FORMAT:
                return self._dump(value)
            if not self._is_plain and not (self._is_loose and is_json(value)):
                return self._write(value)
            text = self._dump(value)
            # pydantic rounds any number that is declared as a float.
            if self._has_float and (found := difference(value, self._read(text, format))):
                raise Misfit(found)
            return text
        except ValidationError as error:
            raise TypeError(f"the {what} does not have the expected type: {explain(error, 1)}") from None
        except Exception as error:
            why = " ".join(str(error).split()) if isinstance(error, ValueError) else repr(error)
            raise TypeError(f"the {what} is not of its declared type, or cannot be JSON: {why}") from None

    def decode(self, text: str, what: str, format: int = FORMAT) -> T:
        """Raises ValueError."""
        try:
            return self._read(text, format)
        except ValidationError as error:
            raise ValueError(f"the {what} does not have the expected type: {explain(error, 1)}") from None
        except Exception as error:
            if format < FORMAT and SEPARATOR not in text:
                raise
            why = str(error) if isinstance(error, Misfit) else repr(error)
            raise ValueError(f"the {what} does not have the expected type: {why}") from error

    def former_json(self, value: T, text: str) -> str | None:
        """What an earlier format has for a value that was encoded as `text`, if that is other JSON."""
        if SEPARATOR in text:
            with suppress(Exception):
                if from_json(former := self._dump(value)) != from_json(text.partition(SEPARATOR)[0]):
                    return former
        return None

    def _dump(self, value: T) -> str:
        text = self._to_json((value,), by_alias=True, round_trip=True, warnings="error")[1:-1].decode()
        # Writing lets None pass for any type.
        if self._is_typed and "null" in text:
            self._validate(f"[{text}]")
        return text

    def _write(self, value: T) -> str:
        if is_json(value):
            with suppress(PydanticSerializationError, Misfit):
                if not difference(value, self._read(text := self._dump(value), FORMAT)):
                    return text
        text = _join(*self._shape.write(value))
        if found := difference(value, self._read(text, FORMAT)):
            raise Misfit(found)
        return text

    def _read(self, text: str, format: int) -> T:
        value: T
        text, _, suffix = text.partition(SEPARATOR)
        if suffix and (hints := from_json(suffix)).get("by") == "python":
            value = self._shape.read(from_json(text), hints.get("types") or NO_HINT)
            return value
        if format >= FORMAT and not self._is_loose:
            data = json.loads(text, parse_float=Number)
            if (screened := self._shape.screen(data)) != data:
                text = json.dumps(screened)
        value = self._validate(f"[{text}]")[0]
        return value


def _join(data: Any, hint: Any) -> str:
    hints = {"by": "python", "types": hint} if hint else {"by": "python"}
    return f"{to_json(data).decode()}{SEPARATOR}{to_json(hints).decode()}"


codec: Callable[[Any], Codec[Any]] = lru_cache(maxsize=1024)(Codec)


class _Undeclared(Codec[Any]):
    def _write(self, value: Any) -> str:
        return _join(*Untyped(shape_of).write(value))


@lru_cache(maxsize=1)
def undeclared() -> Codec[Any]:
    """For a value whose type only its reader declares, as with a checkpoint."""
    return _Undeclared(Any)
