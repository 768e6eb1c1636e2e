"""Prints a line for each thing that a program can rely on: see tests/suite/released_sdks.rs."""

import importlib
import inspect
import re
import typing


def describe(name, it):
    if not inspect.isfunction(it):
        yield name
        return
    signature = inspect.signature(it)
    required = [p.name for p in signature.parameters.values() if p.default is p.empty and "VAR" not in p.kind.name]
    yield f"{'async ' * inspect.iscoroutinefunction(inspect.unwrap(it))}{name}({', '.join(required)})"
    for place, parameter in enumerate(signature.parameters.values()):
        annotation = parameter.annotation
        if parameter.kind is parameter.VAR_KEYWORD and isinstance(annotation, str):
            annotation = eval(annotation, it.__globals__)
        if typing.get_origin(annotation) is typing.Unpack:
            [options] = typing.get_args(annotation)
            yield from (f"{name} takes {option}" for option in options.__annotations__)
        elif parameter.name != "self":
            yield f"{name} takes {parameter.name}" + f" at {place}" * ("POSITIONAL" in parameter.kind.name)


def members(name, owner):
    ours = [base for base in owner.__mro__ if base.__module__.startswith("durable_worker")]
    yield from (f"{name} is a {base.__name__}" for base in owner.__mro__[1:-1] if not base.__name__.startswith("_"))
    for base in ours:
        assigned = re.findall(r"self\.([a-z]\w*)(?=[^\n(]* = )", inspect.getsource(base))
        for member in [*vars(base), *getattr(base, "__annotations__", ()), *assigned]:
            if not member.startswith("_") or member in ("__init__", "__await__", "__enter__", "__aenter__", "__call__"):
                yield from describe(f"{name}.{member}", getattr(owner, member, None))


lines = {"fixture durable", "fixture durable_chaos"} & {
    f"fixture {name}" for name in vars(importlib.import_module("durable_worker.pytest_plugin"))
}
for module in ("durable_worker", "durable_worker.testing", "durable_worker.django"):
    for name in importlib.import_module(module).__all__:
        it, path = getattr(importlib.import_module(module), name), f"{module}.{name}".removeprefix("durable_worker.")
        lines.update(describe(path, it), members(path, it) if inspect.isclass(it) else ())
print(*sorted(lines), sep="\n")
