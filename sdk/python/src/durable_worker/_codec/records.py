"""Dataclasses, models and typed dicts. An instance is put together from its attributes, as `pickle` does it.

The JSON has the fields that pydantic would write. Whatever else the instance holds goes in the hint.
"""

import copy
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, get_type_hints

from pydantic_core import PydanticUndefined

from .compare import attributes, family, generic_origin
from .converters import Converted, Pydantic
from .schema import Schema
from .shape import EXACTLY, LOOSELY, NO_HINT, WELL, Hint, Misfit, Shape, Written, at


@dataclass(frozen=True)
class Field:
    name: str
    key: str
    """The field's key in the JSON that is written."""
    accepted: tuple[str, ...]
    """The keys that pydantic reads the field from."""
    shape: Shape
    default: Schema | None
    is_required: bool
    is_excluded: bool
    converted: Converted | None
    """The shape to use if a method of the class serializes the field."""

    def make_default(self, others: dict[str, Any]) -> Any:
        assert self.default
        if "default_factory" not in self.default:
            return copy.deepcopy(self.default["default"])
        return self.default["default_factory"](*[others] * bool(self.default.get("default_factory_takes_data")))


class Record(Shape):
    """The shape of a typed dict, and the base of the shapes of dataclasses and models."""

    def __init__(
        self,
        cls: Any,
        fields: Callable[[], list[Field]],
        *,
        extra: str | None,
        reshapes: bool,
        pydantic: Pydantic,
        shape_of: Callable[[Any], Shape],
    ) -> None:
        """`extra` is what the class itself says to do with keys that it does not declare."""
        self.cls, self.name = cls, generic_origin(cls).__qualname__
        self._find_fields, self._extra, self._reshapes = fields, extra, reshapes
        self._pydantic, self._shape_of = pydantic, shape_of

    @cached_property
    def fields(self) -> list[Field]:
        return self._find_fields()

    def suits(self, value: object) -> int:
        is_whole = type(value) is dict and all(it.name in value for it in self.fields if it.is_required)
        return WELL if is_whole else LOOSELY

    def write(self, value: Any) -> Written:
        if not isinstance(value, Mapping):
            raise self.refuse(value)
        return self._write(value, dict(value))

    def read(self, data: Any, hint: Hint) -> Any:
        values, extras = self._read(data, hint)
        return values | extras

    def _write(self, value: Any, held: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        data, hints = {}, {}
        for field in self.fields:
            if field.name not in held:
                if field.is_required:
                    raise Misfit(f"{field.name}: it is missing")
            elif not field.is_excluded:
                item = held.pop(field.name)
                if field.converted:
                    written = at(field.name, field.converted.write_as, item, partial(self._serialize, value, field))
                else:
                    written = at(field.name, field.shape.write, item)
                data[field.key], hints[field.name] = written
        for name in self._extra_names(value, held):
            data[name], hints[name] = at(name, self._shape_of(Any).write, held.pop(name))
        hint: dict[str, Any] = {"fields": {name: it for name, it in hints.items() if it}}
        hint |= self._write_hidden(held) if held else {}
        return data, {key: it for key, it in hint.items() if it}

    def _serialize(self, value: Any, field: Field) -> Any:
        return self._pydantic.dump(value, include={field.name})[field.key]

    def _extra_names(self, value: Any, held: dict[str, Any]) -> list[str]:
        return list(held) if self._extra == "allow" else []

    def _write_hidden(self, held: dict[str, Any]) -> dict[str, Any]:
        return {"hidden": {name: at(name, self._hidden_shape(name).write, it) for name, it in held.items()}}

    def _hidden_shape(self, name: str) -> Shape:
        if field := next((it for it in self.fields if it.name == name), None):
            return field.shape
        with suppress(Exception):
            return self._shape_of(self._annotations[name])
        return self._shape_of(Any)

    @cached_property
    def _annotations(self) -> dict[str, Any]:
        with suppress(Exception):
            return get_type_hints(self.cls, include_extras=True)
        return {}

    def _read(self, data: Any, hint: Hint) -> tuple[dict[str, Any], dict[str, Any]]:
        """Returns the record's attributes, and its extra keys if its class keeps them."""
        if not isinstance(data, dict):
            raise self.refuse(data)
        values: dict[str, Any] = {}
        rest, hints, absent = dict(data), hint.get("fields", NO_HINT), []
        hidden = {name: at(name, self._hidden_shape(name).read, *it) for name, it in hint.get("hidden", {}).items()}
        for field in self.fields:
            key = field.key if field.key in rest else next((it for it in self._former(field) if it in rest), None)
            if field.name in hidden:
                values[field.name] = hidden.pop(field.name)
            elif key is not None:
                shape = field.converted or field.shape
                values[field.name] = at(key, shape.read, rest.pop(key), hints.get(field.name, NO_HINT))
            elif field.name not in hint.get("remade", ()):
                if field.is_required:
                    raise Misfit(f"{field.key}: Field required")
                absent.append(field.key)
                if field.default:
                    values[field.name] = field.make_default(values)
        if rest and self._extra == "forbid":
            raise Misfit(f"{min(rest)}: Extra inputs are not permitted")
        self._check_spelling(list(rest), absent)
        kept = rest if self._extra == "allow" else {}
        untyped = self._shape_of(Any)
        return values | hidden, {key: at(key, untyped.read, it, hints.get(key, NO_HINT)) for key, it in kept.items()}

    def _former(self, field: Field) -> Iterator[str]:
        """Returns the other keys that the field may be under, if a deploy has changed its alias."""
        return (key for key in (field.name, *field.accepted) if all(key != it.key for it in self.fields))

    def _check_spelling(self, unknown: list[str], absent: list[str]) -> None:
        if unknown and absent and self._extra is None:
            raise Misfit(
                f"{self.name} has no field {', '.join(map(repr, unknown[:5]))}, and "
                f"{', '.join(map(repr, absent[:5]))} would take its default: correct the key, or send both"
            )

    def screen(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        screened, known = dict(data), set(self._derived)
        absent: list[str] = []
        for field in self.fields:
            known.update(field.accepted)
            if (key := next((it for it in field.accepted if it in data), None)) is None:
                absent += field.accepted[:1] * (not field.is_required)
            else:
                screened[key] = at(key, field.shape.screen, data[key])
        if not self._reshapes:
            self._check_spelling([key for key in data if key not in known], absent)
        return screened

    @cached_property
    def _derived(self) -> list[str]:
        """The keys that the class may write to its JSON, but never reads."""
        computed = getattr(getattr(self.cls, "__pydantic_decorators__", None), "computed_fields", {})
        never_read = [it.key for it in self.fields if not it.accepted]
        return [*never_read, *(it.info.alias or name for name, it in computed.items())]

    def likeness(self, data: Any) -> int:
        if not isinstance(data, dict):
            return -1
        known = 0
        for field in self.fields:
            key = next((it for it in field.accepted if it in data), None)
            if key is None and not (field.is_required and field.accepted):
                continue
            if key is None or field.shape.likeness(data[key]) < 0:
                return 0 if self._reshapes else -1
            known += 1
        return known

    def obstacle(self, seen: set[Shape]) -> str | None:
        if self in seen:
            return None
        for field in self.fields:
            if field.is_required and (found := (field.converted or field.shape).obstacle(seen | {self})):
                return f"{self.name}.{field.name}: {found}"
        return None


class Dataclass(Record):
    def suits(self, value: object) -> int:
        if type(value) in (self.cls, generic_origin(self.cls)):
            return EXACTLY
        return WELL if isinstance(value, generic_origin(self.cls)) else LOOSELY

    def write(self, value: Any) -> Written:
        cls = type(value)
        if cls is self.cls or (self.cls is not generic_origin(self.cls) and generic_origin(cls) in self.cls.__bases__):
            return self._write_instance(value)
        if not isinstance(value, generic_origin(self.cls)):
            raise self.refuse(value)
        data, hint = self._shape_of(cls).write(value)
        is_alone = len(self._named(cls.__qualname__)) == 1
        return data, {**hint, "class": cls.__qualname__ if is_alone else _full_name(cls)}

    def read(self, data: Any, hint: Hint) -> Any:
        name = hint.get("class") or hint.get("as", self.name).partition("#")[0]
        if name not in (self.name, self.cls.__qualname__, _full_name(self.cls)):
            if len(found := self._named(name)) != 1:
                raise Misfit(f"it is a {name}, which is no {self.name} that this program has: import or declare it")
            own = {key: it for key, it in hint.items() if key not in ("class", "as")}
            return self._shape_of(found[0]).read(data, own)
        if hint.keys() & {"is", "each", "at", "keys"}:
            # The sender had a dict, so nothing has validated it yet.
            return self._pydantic.validate(self.screen(data))
        return self._read_instance(data, hint)

    def _named(self, name: str) -> list[type]:
        """Finds the classes of this name, among the declared class and its subclasses that are already loaded."""
        found = [it for it in family(generic_origin(self.cls)) if name in (it.__qualname__, _full_name(it))]
        if len(found) > 1:
            # A dataclass with slots leaves its original class behind, and a function may have made a class many times.
            found = [it for it in found if _is_bound(it)] or found[-1:]
        return found

    def _write_instance(self, value: Any) -> Written:
        return self._write(value, attributes(value))

    def _write_hidden(self, held: dict[str, Any]) -> dict[str, Any]:
        """Writes the attributes that the JSON omits. The class itself must remake any that is not data, like a lock."""
        hidden, remade = {}, []
        for name in sorted(held):
            try:
                hidden[name] = self._hidden_shape(name).write(held[name])
            except Misfit:
                remade.append(name)
        return {"hidden": hidden, "remade": remade}

    def _read_instance(self, data: Any, hint: Hint) -> Any:
        values, extras = self._read(data, hint)
        native: Any = next(base for base in self.cls.__mro__ if base.__module__ == "builtins")
        instance = native.__new__(self.cls)
        for name, value in (values | extras | self._remake(data, hint)).items():
            object.__setattr__(instance, name, value)
        return instance

    def _remake(self, data: Any, hint: Hint) -> dict[str, Any]:
        if "remade" not in hint:
            return {}
        fresh = at(f"{hint['remade'][0]} is not data, and cannot be made again", self._pydantic.validate, data)
        return {name: getattr(fresh, name) for name in hint["remade"] if hasattr(fresh, name)}


class Model(Dataclass):
    def _write_instance(self, value: Any) -> Written:
        held = {name: it for name, it in attributes(value).items() if not name.startswith("__pydantic_")}
        # A private attribute that still has its default is left out, so that adding one changes no input.
        defaults = self.cls.__private_attributes__
        for name, it in (value.__pydantic_private__ or {}).items():
            if name not in defaults or type(it) is not type(defaults[name].default) or it != defaults[name].default:
                held[name] = it
        data, hint = self._write(value, held | (value.__pydantic_extra__ or {}))
        unset = sorted(it.name for it in self.fields if it.name not in value.model_fields_set)
        return data, hint | ({"unset": unset} if unset else {})

    def _extra_names(self, value: Any, held: dict[str, Any]) -> list[str]:
        return list(value.__pydantic_extra__ or ())

    def _read_instance(self, data: Any, hint: Hint) -> Any:
        values, extras = self._read(data, hint)
        values |= self._remake(data, hint)
        declared = self.cls.__private_attributes__
        private = {name: values.pop(name) for name in declared if name in values}
        for name, attribute in declared.items():
            if name not in private and (attribute.default_factory or attribute.default is not PydanticUndefined):
                private[name] = attribute.default_factory() if attribute.default_factory else attribute.get_default()
        sent = {*hint.get("hidden", ()), *hint.get("remade", ())}
        given = {it.name for it in self.fields if it.key in data or it.name in sent} - {*hint.get("unset", ())}
        instance = object.__new__(self.cls)
        object.__setattr__(instance, "__dict__", values)
        object.__setattr__(instance, "__pydantic_fields_set__", given | extras.keys())
        if not self.cls.__pydantic_root_model__:
            object.__setattr__(instance, "__pydantic_extra__", extras if self._extra == "allow" else None)
        if declared or not self.cls.__pydantic_root_model__:
            object.__setattr__(instance, "__pydantic_private__", private if declared else None)
        return instance


class Root(Model):
    """A `RootModel`, whose JSON is that of its one field."""

    def _write_instance(self, value: Any) -> Written:
        data, hint = super()._write_instance(value)
        return data["root"], hint

    def _read_instance(self, data: Any, hint: Hint) -> Any:
        return super()._read_instance({"root": data}, hint)

    def _serialize(self, value: Any, field: Field) -> Any:
        return self._pydantic.dump(value)

    def _remake(self, data: Any, hint: Hint) -> dict[str, Any]:
        return super()._remake(data["root"], hint)

    def screen(self, data: Any) -> Any:
        return self.fields[0].shape.screen(data)

    def likeness(self, data: Any) -> int:
        return self.fields[0].shape.likeness(data)


def _full_name(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def _is_bound(cls: type) -> bool:
    found: object = sys.modules.get(cls.__module__)
    for part in cls.__qualname__.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    return found is cls
