"""Helpers for pydantic's description of a type, which it calls a core schema."""

from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

Schema = Mapping[str, Any]

# By default pydantic writes infinity as null, and treats bytes as UTF-8.
CONFIG = ConfigDict(ser_json_inf_nan="strings", ser_json_bytes="base64", val_json_bytes="base64")


def adapt(kind: Any) -> TypeAdapter[tuple[Any]]:
    """Wraps the type in a tuple, since an adapter of a bare model or dataclass accepts no configuration."""
    return TypeAdapter(tuple[kind], config=CONFIG)


def unwrap(adapter: TypeAdapter[tuple[Any]]) -> tuple[Schema, list[Schema]]:
    """The schema of the type that was adapted, and the definitions that it refers to."""
    whole: Schema = adapter.core_schema
    return whole.get("schema", whole)["items_schema"][0], whole.get("definitions", [])


def is_plain(schema: Schema, *also: str) -> bool:
    """Whether a schema has only JSON's scalars, and lists and maps of them, with no constraint or converter."""
    parts = [schema[key] for key in ("schema", "items_schema", "values_schema") if key in schema]
    return (
        schema["type"] in ("none", "bool", "int", "float", "str", "nullable", "list", "dict", *also)
        and schema.keys() <= {"type", "metadata", "schema", "items_schema", "keys_schema", "values_schema"}
        and schema.get("keys_schema", {"type": "str"}) in [{"type": it} for it in ("str", *also)]
        and all(is_plain(part, *also) for part in parts)
    )


def explain(error: ValidationError, skip: int = 0) -> str:
    return "; ".join(": ".join([*map(str, it["loc"][skip:]), it["msg"]]) for it in error.errors()[:5])
