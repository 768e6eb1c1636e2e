"""Gives a tool the very arguments that it would get outside a workflow, and the agent the tool's very result.

Validating is not always safe to repeat, and dumping can lose a field, so a validated value is never validated again.
"""

from contextlib import suppress
from functools import lru_cache
from typing import Any, get_type_hints

from pydantic_ai import RunContext, Tool
from pydantic_core import from_json, to_json

from .._codec import SEPARATOR, Codec, codec, split
from .._codec.compare import difference
from .._codec.shape import is_json


def dump(converter: Codec[Any], value: object, what: str) -> tuple[Any, str]:
    """Returns a value's JSON as data, which people can read in a step, and the hints that make it exact."""
    text, hints = split(converter.encode(value, what))
    return from_json(text), hints or ""


def load(converter: Codec[Any], data: object, hints: str, what: str) -> Any:
    return converter.decode(to_json(data).decode() + (hints and SEPARATOR + hints), what)


@lru_cache(maxsize=1024)
def _types(function: Any) -> dict[str, Any]:
    return get_type_hints(function)


def _codec(tool: Tool[Any], name: str) -> Codec[Any]:
    return codec(_types(tool.function).get(name, Any))


def _validate(tool: Tool[Any], raw: object, ctx: RunContext[Any]) -> Any:
    text = to_json(raw, inf_nan_mode="null")
    return tool.function_schema.validator.validate_json(text, context=ctx.validation_context)


def dump_arguments(tool: Tool[Any], arguments: dict[str, Any], ctx: RunContext[Any]) -> dict[str, Any]:
    """Returns the call's raw arguments if they validate to `arguments`.

    They do not after a hook has changed them. The values then go as they are, and `validated` has their hints.
    """
    with suppress(Exception):
        if (call := ctx._tool_call) and not difference(arguments, _validate(tool, raw := call.args_as_dict(), ctx)):
            return {"tool_args": raw}
    values, hints = dict(arguments), {}
    for name, it in arguments.items():
        if not is_json(it):
            try:
                values[name], hints[name] = dump(_codec(tool, name), it, f"argument {name!r}")
            except Exception as error:
                remedy = "give the parameter a type that can be stored, or make the change in the tool"
                problem = f"the arguments of {tool.name!r} differ from the model's, as after a hook"
                raise TypeError(f"{problem}, and cannot reach its step: {error}: {remedy}") from None
    return {"tool_args": values, "validated": hints}


def load_arguments(tool: Tool[Any], values: dict[str, Any], hints: dict[str, str] | None, ctx: RunContext[Any]) -> Any:
    if hints is None:
        return _validate(tool, values, ctx)
    return values | {name: load(_codec(tool, name), values[name], it, name) for name, it in hints.items()}


def dump_result(tool: Tool[Any], value: object) -> tuple[Any, str] | None:
    """Returns None for a value that needs no type, or whose declared type cannot restore it. That goes as JSON."""
    with suppress(Exception):
        if not is_json(value):
            return dump(_codec(tool, "return"), value, "result")
    return None


def load_result(tool: Tool[Any], data: object, hints: str) -> Any:
    return load(_codec(tool, "return"), data, hints, f"result of {tool.name!r}")
