"""Compiles pydantic's schema of a type into a `Shape`, so that the two agree on fields, aliases and defaults."""

from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from .compare import generic_origin
from .containers import COLLECTIONS, MAPS, Collection, Map, Row
from .converters import Constrained, Converted, Impossible, Opaque, Pydantic, Wrapper
from .records import Dataclass, Field, Model, Record, Root
from .scalars import SCALARS, OneOf
from .schema import CONFIG, Schema, adapt, unwrap
from .shape import Shape
from .unions import Nullable, Union
from .untyped import UNTYPED

_ANY: Schema = {"type": "any"}
_COLLECTIONS = {"list": list, "set": set, "frozenset": frozenset, "deque": deque}
_MAPS = {"dict": MAPS, "ordered-dict": (OrderedDict,), "counter": (Counter,)}
_VALIDATORS = ("function-before", "function-after", "function-wrap")
# For each kind of schema that wraps another, the key that holds the wrapped schema.
_WRAPPERS = {
    **dict.fromkeys(("default", "custom-error", "json", *_VALIDATORS), "schema"),
    "json-or-python": "json_schema",
    "lax-or-strict": "lax_schema",
}
_RULES = {"gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length", "pattern", "tz_constraint", "max_digits"}


@lru_cache(maxsize=1024)
def shape_of(kind: Any) -> Shape:
    return UNTYPED if kind is Any else compile_shape(*unwrap(adapt(kind)))


def compile_shape(schema: Schema, definitions: Sequence[Schema]) -> Shape:
    return _Compiler(definitions, CONFIG).shape(schema)


class _Reference(Wrapper):
    """A reference to another shape. It is resolved on first use, since a type may contain itself."""

    def __init__(self, target: Schema, resolve: Callable[[], Shape]) -> None:
        self._resolve = resolve
        cls = next((it["cls"] for it in _layers(target) if "cls" in it), None)
        self.cls = cls
        self.name = generic_origin(cls).__qualname__ if cls else target["ref"].partition(":")[0].rpartition(".")[2]

    @cached_property
    def inner(self) -> Shape:
        return self._resolve()

    def obstacle(self, seen: set[Shape]) -> str | None:
        return None if self in seen else self.inner.obstacle(seen | {self})


@dataclass(frozen=True)
class _Compiler:
    definitions: Sequence[Schema]
    config: Schema
    is_validated: bool = False
    """Whether a model or a validator has already checked the values here, so that their constraints are skipped."""
    references: dict[str, Shape] = field(default_factory=dict)

    def shape(self, schema: Schema) -> Shape:
        if any(map(_has_own_serializer, _layers(schema))):
            is_opaque = _core(schema)["type"] in ("function-plain", "chain", "is-instance")
            inner = UNTYPED if is_opaque else self.shape(_without_own_serializers(schema))
            return Converted(inner, self._pydantic(schema), serializes=True, reshapes=is_opaque)
        serializer = schema.get("serialization", _ANY)
        if serializer["type"] == "any" or serializer.get("is_field_serializer"):
            return self._bare(schema)
        core = _core(schema)
        if core["type"] in ("list", "set", "frozenset", "deque"):
            return Collection(COLLECTIONS, self.shape(core.get("items_schema", _ANY)))
        if core["type"] == "dict":
            return self._bare(core)
        if schema["type"] in ("any", "function-plain") and "schema" in serializer:
            # A `PlainValidator` or `SkipValidation` hides the type from all but the serializer.
            inner = replace(self, is_validated=True).shape(serializer["schema"])
            return Converted(inner, self._pydantic(schema), serializes=False, reshapes=True)
        return self._bare(schema) if serializer["type"] == "function-wrap" else Opaque(self._pydantic(schema))

    def _bare(self, schema: Schema) -> Shape:
        """Compiles a schema as if it had no serializer."""
        match kind := schema["type"]:
            case "any":
                return UNTYPED
            case _ if kind in SCALARS:
                return self._scalar(schema)
            case "literal":
                return OneOf(schema["expected"])
            case "enum":
                return OneOf(schema["members"], schema["cls"])
            case "nullable":
                return Nullable(self.shape(schema["schema"]))
            case "union":
                return Union([self.shape(it[0] if isinstance(it, tuple) else it) for it in schema["choices"]])
            case "tagged-union":
                return Union([self.shape(it) for it in {id(it): it for it in schema["choices"].values()}.values()])
            case _ if kind in _COLLECTIONS:
                return Collection([_COLLECTIONS[kind]], self.shape(schema.get("items_schema", _ANY)))
            case "generator":
                return Collection(COLLECTIONS, self.shape(schema.get("items_schema", _ANY)))
            case "tuple" if "variadic_item_index" not in schema:
                return Row(tuple, [self.shape(it) for it in schema["items_schema"]])
            case "tuple" if len(schema["items_schema"]) == 1:
                return Collection([tuple], self.shape(schema["items_schema"][0]))
            case "named-tuple":
                return Row(schema["cls"], [self.shape(it["schema"]) for it in schema["fields"]])
            case "call" if hasattr(schema["function"], "_fields"):
                places = schema["arguments_schema"]["arguments_schema"]
                return Row(schema["function"], [self.shape(it["schema"]) for it in places])
            case _ if kind in _MAPS:
                return Map(_MAPS[kind], *(self.shape(schema.get(it, _ANY)) for it in ("keys_schema", "values_schema")))
            case "model" | "dataclass" | "typed-dict":
                return self._record(schema)
            case "definition-ref":
                return self._reference(schema["schema_ref"])
            case "json" | "function-before" | "function-after" | "function-wrap":
                inner = replace(self, is_validated=True).shape(schema.get("schema", _ANY))
                reshapes = kind != "function-after"
                return Converted(inner, self._pydantic(schema), serializes=kind == "json", reshapes=reshapes)
            case "function-plain" | "chain":
                return Converted(UNTYPED, self._pydantic(schema), serializes=False, reshapes=True)
            case _ if kind in _WRAPPERS:
                return self.shape(schema[_WRAPPERS[kind]])
            case "is-instance":
                return Impossible(getattr(schema["cls"], "__qualname__", "an instance of this class"))
            case "is-subclass" | "callable":
                return Impossible("a function or a class")
        return Opaque(self._pydantic(schema))

    def _pydantic(self, schema: Schema) -> Pydantic:
        return Pydantic(schema, self.definitions, self.config)

    def _scalar(self, schema: Schema) -> Shape:
        kind, config = schema["type"], self.config
        shape: Shape = SCALARS[kind]
        if kind == "bytes":
            is_usual = config.get("ser_json_bytes") == "base64"
        else:
            styles = {config.get(name, "iso8601") for name in ("ser_json_timedelta", "ser_json_temporal")}
            is_usual = kind not in ("date", "datetime", "time", "timedelta") or styles == {"iso8601"}
        if not is_usual:
            return Converted(shape, self._pydantic(schema), serializes=True, reshapes=False)
        return shape if self.is_validated or _RULES.isdisjoint(schema) else Constrained(shape, self._pydantic(schema))

    def _reference(self, name: str) -> Shape:
        if name not in self.references:
            target = next(it for it in self.definitions if it["ref"] == name)
            self.references[name] = _Reference(target, lambda: self.shape(target))
        return self.references[name]

    def _record(self, schema: Schema) -> Shape:
        cls, config = schema.get("cls", dict), schema.get("config", {})
        is_validated = self.is_validated or hasattr(cls, "__pydantic_validator__") or bool(schema.get("post_init"))
        inside = replace(self, config=config, is_validated=is_validated)
        kind: type[Record] = {"model": Model, "dataclass": Dataclass, "typed-dict": Record}[schema["type"]]
        layers = [schema] if kind is Record else list(_layers(schema["schema"]))
        if schema.get("root_model"):
            kind, declared = Root, {"root": {"schema": schema["schema"]}}
        elif isinstance(declared := layers[-1]["fields"], list):
            declared = {it["name"]: it for it in declared}
        return kind(
            cls,
            lambda: [inside._field(name, it) for name, it in declared.items() if not it.get("init_only")],
            extra=config.get("extra_fields_behavior"),
            reshapes=bool(schema.get("custom_init")) or len(layers) > 1 or any(map(_is_indirect, declared.values())),
            pydantic=self._pydantic(schema),
            shape_of=shape_of,
        )

    def _field(self, name: str, spec: Schema) -> Field:
        schema = spec["schema"]
        alias = spec.get("validation_alias", name)
        paths = [[alias]] if isinstance(alias, str) else alias if isinstance(alias[0], list) else [alias]
        accepted = [path[0] for path in paths if len(path) == 1]
        if self.config.get("validate_by_name") or self.config.get("populate_by_name"):
            accepted.append(name)
        shape, converted = self.shape(schema), None
        if any(it.get("serialization", {}).get("is_field_serializer") for it in _layers(schema)):
            converted = Converted(shape, self._pydantic(schema), serializes=True, reshapes=False)
        default = next((it for it in _layers(schema) if it["type"] == "default"), None)
        return Field(
            name=name,
            key=spec.get("serialization_alias", name),
            accepted=tuple(accepted) if spec.get("init", True) else (),
            shape=shape,
            default=default,
            is_required=default is None and spec.get("required", True),
            is_excluded=spec.get("serialization_exclude", False),
            converted=converted,
        )


def _layers(schema: Schema) -> Iterator[Schema]:
    """Yields a schema, and then each schema that it wraps."""
    yield schema
    if inner := schema.get(_WRAPPERS.get(schema["type"], "")):
        yield from _layers(inner)


def _core(schema: Schema) -> Schema:
    return list(_layers(schema))[-1]


def _has_own_serializer(schema: Schema) -> bool:
    """Whether the app gave this schema a serializer. Field serializers are methods, and are left to their class."""
    serializer = schema.get("serialization", _ANY)
    module = getattr(serializer.get("function"), "__module__", None) or ""
    is_pydantics = module.startswith("pydantic.")
    return serializer["type"] != "any" and not serializer.get("is_field_serializer") and not is_pydantics


def _without_own_serializers(schema: Schema) -> Schema:
    bare = {key: it for key, it in schema.items() if key != "serialization" or not _has_own_serializer(schema)}
    if (key := _WRAPPERS.get(schema["type"], "")) in schema:
        bare[key] = _without_own_serializers(schema[key])
    return bare


def _is_indirect(spec: Schema) -> bool:
    """Whether a field is read from a key that is not its own, as with an `InitVar` or an `AliasPath`."""
    alias = spec.get("validation_alias", "")
    paths = [] if isinstance(alias, str) else alias if isinstance(alias[0], list) else [alias]
    return bool(spec.get("init_only")) or any(len(path) > 1 for path in paths)
