"""Types that have code of their own between them and their JSON: pydantic's validators and serializers."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

from pydantic_core import SchemaSerializer, SchemaValidator, ValidationError, to_json

from .compare import difference
from .schema import Schema, explain
from .shape import LOOSELY, NO_HINT, Hint, Misfit, Shape, Written


class Pydantic:
    """pydantic's own validator and serializer for one part of a type."""

    def __init__(self, schema: Schema, definitions: Sequence[Schema], config: Schema) -> None:
        others = [it for it in definitions if it["ref"] != schema.get("ref")]
        if len(others) < len(definitions):
            others, schema = [*others, schema], {"type": "definition-ref", "schema_ref": schema["ref"]}
        self._arguments = cast(Any, ({"type": "definitions", "schema": schema, "definitions": others}, config))

    @cached_property
    def _validator(self) -> SchemaValidator:
        return SchemaValidator(*self._arguments)

    @cached_property
    def _serializer(self) -> SchemaSerializer:
        return SchemaSerializer(*self._arguments)

    def dump(self, value: object, **options: Any) -> Any:
        try:
            return self._serializer.to_python(
                value, mode="json", by_alias=True, round_trip=True, warnings="error", **options
            )
        except Exception as error:
            raise Misfit(" ".join(str(error).split())) from None

    def validate(self, data: Any) -> Any:
        try:
            return self._validator.validate_json(to_json(data))
        except ValidationError as error:
            raise Misfit(explain(error)) from None
        except Exception as error:
            raise Misfit(f"a validator raised {error!r}") from None


class Wrapper(Shape):
    """A shape that delegates to another, except where a subclass overrides it."""

    def __init__(self, inner: Shape) -> None:
        self._inner, self.name = inner, inner.name

    @cached_property
    def inner(self) -> Shape:
        return self._inner

    def write(self, value: Any) -> Written:
        return self.inner.write(value)

    def read(self, data: Any, hint: Hint) -> Any:
        return self.inner.read(data, hint)

    def suits(self, value: object) -> int:
        return self.inner.suits(value)

    def screen(self, data: Any) -> Any:
        return self.inner.screen(data)

    def likeness(self, data: Any) -> int:
        return self.inner.likeness(data)

    def obstacle(self, seen: set[Shape]) -> str | None:
        return self.inner.obstacle(seen)


class Constrained(Wrapper):
    """A scalar with a constraint, such as `gt=0`, that no model has checked."""

    def __init__(self, inner: Shape, pydantic: Pydantic) -> None:
        super().__init__(inner)
        self._pydantic = pydantic

    def write(self, value: Any) -> Written:
        data, hint = self.inner.write(value)
        self._pydantic.validate(data)
        return data, hint


class Opaque(Shape):
    """A type whose values only its validator can make, such as a URL or a class that has a converter."""

    def __init__(self, pydantic: Pydantic) -> None:
        self._pydantic = pydantic

    def write(self, value: Any) -> Written:
        data = self._pydantic.dump(value)
        if found := difference(value, self._pydantic.validate(data)):
            raise Misfit(f"its converter does not bring it back: {found}")
        return data, NO_HINT

    def read(self, data: Any, hint: Hint) -> Any:
        return self._pydantic.validate(data)

    def likeness(self, data: Any) -> int:
        return 0


class Converted(Wrapper):
    """A type with a validator or a serializer.

    The serializer writes the JSON. The value is restored by the first of these that reproduces it: the type's own
    shape, the validator, or a copy in the hint.
    """

    def __init__(self, inner: Shape, pydantic: Pydantic, *, serializes: bool, reshapes: bool) -> None:
        """With `reshapes`, the validator sees the JSON first, so it alone knows what that may look like."""
        super().__init__(inner)
        self._pydantic = pydantic
        self._serializes, self._reshapes = serializes, reshapes

    def write(self, value: Any) -> Written:
        if not self._serializes and self.inner.suits(value) > LOOSELY:
            return self.inner.write(value)
        return self.write_as(value, lambda: self._pydantic.dump(value))

    def write_as(self, value: Any, serialize: Callable[[], Any]) -> Written:
        try:
            shown = serialize()
        except Misfit:
            return self.inner.write(value)
        with suppress(Misfit):
            if self.inner.suits(value) > LOOSELY:
                _, hint = self.inner.write(value)
                if not difference(value, self.inner.read(shown, hint)):
                    return shown, hint
        try:
            found = difference(value, self._pydantic.validate(shown))
        except Misfit as misfit:
            found = str(misfit)
        if not found:
            return shown, {"validate": 1}
        try:
            data, hint = self.inner.write(value)
        except Misfit:
            if self.inner.suits(value) > LOOSELY:
                raise
            raise Misfit(f"its converter does not bring it back: {found}") from None
        return shown, hint if data == shown else {"copy": [data, hint]}

    def read(self, data: Any, hint: Hint) -> Any:
        if "validate" in hint:
            return self._pydantic.validate(data)
        return self.inner.read(*hint.get("copy", (data, hint)))

    def screen(self, data: Any) -> Any:
        try:
            return self.inner.screen(data)
        except Misfit:
            if self._reshapes:
                return data
            raise

    def likeness(self, data: Any) -> int:
        return max(self.inner.likeness(data), 0 if self._reshapes else -1)

    def obstacle(self, seen: set[Shape]) -> str | None:
        return None if self._serializes else self.inner.obstacle(seen)


class Impossible(Shape):
    """A function, a class, or an instance of a class that has no converter."""

    def __init__(self, name: str) -> None:
        self.name = name

    def write(self, value: Any) -> Written:
        raise Misfit(self.obstacle(set()))

    def read(self, data: Any, hint: Hint) -> Any:
        raise Misfit(self.obstacle(set()))

    def obstacle(self, seen: set[Shape]) -> str:
        return f"{self.name} cannot be stored without a converter"
