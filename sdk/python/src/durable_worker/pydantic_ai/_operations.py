"""Registers each of an agent's operations as an activity, and calls it as a step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, cast

from pydantic import ValidationError
from pydantic_ai import durable_exec as seam
from pydantic_ai.capabilities import ModelFallback, RetryOnModelErrors
from pydantic_core import PydanticSerializationError

from .._app import App
from .._attempt import Attempt
from .._codec.schema import explain
from .._context import current_context
from .._contracts import Activity, Limit, Options
from .._failure import Failure, Mismatch, as_failure
from . import _errors, _wire
from ._wire import Input, InputCodec, ToolCalls, Transports

running_attempt: ContextVar[Attempt] = ContextVar("running_attempt")

_OWN_TOOLSET = "<agent>"


class StepOptions(Options, total=False):
    """The options of `App.activity`. Here `limit_key` takes the agent's deps."""

    limit: Limit
    limit_key: Callable[[Any], object]
    requires: str | Iterable[str]
    fatal: tuple[type[Exception], ...]


def current_attempt() -> Attempt:
    """Returns the attempt that runs this tool, for its `idempotency_key`, its `heartbeat` and the rest."""
    if attempt := running_attempt.get(None):
        return attempt
    raise RuntimeError("there is no attempt here: call current_attempt in a tool, of an agent that a workflow runs")


def _name(operation: seam.DurableOperationId) -> str:
    """Returns what follows the agent's name in a step's name. Journals hold these, so none ever changes."""
    match operation:
        case seam.ModelRequestId(streaming=streaming):
            return "model" if streaming else "model.unstreamed"
        case seam.ToolsetCallToolId(toolset_id=toolset):
            return "tool" if toolset == _OWN_TOOLSET else f"tools.{toolset}"
        case seam.ToolsetValidateToolArgumentsId(toolset_id=toolset):
            return "validate" if toolset == _OWN_TOOLSET else f"validate.{toolset}"
        case seam.ToolsetGetToolsId(toolset_id=toolset):
            return f"list_tools.{toolset}"
        case seam.CapabilityOperationId(capability_id=capability, operation=method):
            return f"capability.{capability}.{method}"
    return seam.JournalOperationNamer("").operation_name(operation).lstrip("_")


class Backend(seam.RegisteredOperationBackend[Options]):
    def __init__(self, app: App, agent: str, transports: Transports, model: StepOptions, tools: StepOptions) -> None:
        config = seam.RoleBasedOperationConfig[Options](model={}, event={}, capability={}, tool={}, resolve_tool=_own)
        super().__init__(namer=seam.JournalOperationNamer(agent), config=config, parameter_transports=transports)
        self.app, self.transports, self._agent, self._model, self._tools = app, transports, agent, model, tools
        self._operations: list[_Operation] = []
        app._registrars.append(self.activities)

    def register(
        self, operation: seam.DurableOperation[Any, Any, Any], *, name: str, config: Options
    ) -> tuple[seam.BoundDurableOperation[Any, Any, Any], Sequence[Callable[..., object]]]:
        id = operation.operation_id
        kind = {seam.ModelRequestId: _ModelRequest, seam.ToolsetCallToolId: _ToolCall}.get(type(id), _Operation)
        options = self._tools if kind is _ToolCall else self._model if operation.config_role == "model" else {}
        self._operations.append(bound := kind(self, operation, f"{self._agent}.{_name(id)}", options))
        return bound, ()

    def activities(self) -> list[Activity[[Any], Any]]:
        """Returns every activity. It first registers one for each tool, since tools are added after their agent."""
        return [activity for operation in self._operations for activity in operation.activities()]

    def execution_attempt(self) -> int:
        attempt = current_attempt()
        return attempt.number + attempt.interruptions


def _own(operation: object, tool: Any, name: str) -> Options:
    """Returns the options in a tool's metadata."""
    options = (tool.tool_def.metadata or {}).get("durable", {}) if tool else {}
    if not isinstance(options, Mapping):
        remedy = "give a dict of an activity's options, or pass durable=False to run the tool in the workflow"
        raise TypeError(f"the 'durable' metadata of the tool {name!r} is {options!r}: {remedy}")
    return cast(Options, options)


class _Operation(seam.BoundDurableOperation[Any, Input, Any]):
    def __init__(
        self, backend: Backend, operation: seam.DurableOperation[Any, Any, Any], name: str, options: StepOptions
    ) -> None:
        self._app, self._operation, self._options = backend.app, operation, cast(dict[str, Any], dict(options))
        if key := options.get("limit_key"):
            self._options["limit_key"] = lambda input: key(backend.transports.load_deps(input))
        self._activity = self._register(name)

    @property
    def operation(self) -> seam.DurableOperation[Any, Input, Any]:
        return self._operation

    def activities(self) -> list[Activity[[Any], Any]]:
        return [self._activity]

    def _register(self, name: str) -> Activity[[Any], Any]:
        activity: Activity[[Any], Any] = self._app.activity(name=name, **self._options)(self._attempt)
        activity._codecs["input"] = InputCodec()
        return activity

    async def __call__(self, params: Any, *, config: object | None = None) -> Any:
        cx = current_context()
        assert cx
        input = self._operation.parameter_transport.dump(params)
        activity = self._choose(input).with_options(**cast(Options, config or {}))
        if not activity._options.keys() & {"attempts", "retry_for_ms"} and self._is_tried_once(params):
            activity = activity.with_options(attempts=1)
        try:
            stored = await cx.call(activity, input)
        except Failure as failure:
            if (error := _errors.received(failure)) is failure:
                raise
            raise error from None
        try:
            return self._restore(stored, params)
        except ValidationError as error:
            raise ValueError(f"the result of {activity.name!r} does not fit pydantic-ai: {explain(error)}") from None

    async def _attempt(self, attempt: Attempt, input: Any) -> Any:
        token = running_attempt.set(attempt)
        try:
            with seam.durable_unit_scope():
                params = self._operation.parameter_transport.load(input, runtime=None)
                result = await self._operation.handler(params)
        except Exception as error:
            if as_failure(error) or isinstance(error, self._activity.fatal):
                raise
            raise _errors.sent(error) from error
        finally:
            running_attempt.reset(token)
        try:
            return self._dump(result, params, input)
        except (PydanticSerializationError, TypeError, UnicodeError) as error:
            # The work is done, so the run stalls, and neither repeats it nor fails.
            raise Mismatch(TypeError(f"the result of {attempt.activity!r} cannot be JSON: {error}")) from None

    def _choose(self, input: Input) -> Activity[[Any], Any]:
        return self._activity

    def _is_tried_once(self, params: Any) -> bool:
        return False

    def _dump(self, result: Any, params: Any, input: Input) -> Any:
        return self._operation.result_codec.dump(result)

    def _restore(self, stored: Any, params: Any) -> Any:
        return self._operation.result_codec.load(stored)


class _ModelRequest(_Operation):
    def _is_tried_once(self, params: seam.ModelRequestParams) -> bool:
        """Whether the agent has its own answer to a model's error, which retries here would hold up for hours."""
        found: list[bool] = []
        if root := params.run_context.root_capability:
            root.apply(lambda it: found.append(isinstance(it, ModelFallback | RetryOnModelErrors)))
        return any(found)

    def _dump(self, result: Any, params: Any, input: Input) -> Any:
        return _wire.shorten_response(super()._dump(result, params, input))

    def _restore(self, stored: Any, params: Any) -> Any:
        return super()._restore(_wire.restore_response(stored), params)


class _ToolCall(_Operation):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._functions: dict[str, Activity[[Any], Any]] = {}

    def activities(self) -> list[Activity[[Any], Any]]:
        transport = self._operation.parameter_transport
        for name in transport.functions if isinstance(transport, ToolCalls) else ():
            if name not in self._functions:
                self._functions[name] = self._register(f"{self._activity.name}.{name}")
        return [self._activity, *self._functions.values()]

    def _choose(self, input: Input) -> Activity[[Any], Any]:
        return self._functions.get(_wire.function_of(input), self._activity)

    def _is_tried_once(self, params: Any) -> bool:
        """pydantic-ai never repeats a tool that has raised, so a tool cannot be assumed to be ready for that."""
        return True

    def _dump(self, result: Any, params: Any, input: Input) -> Any:
        # A tool that runs another agent passes it `ctx.usage`, so that the run's limits count that too.
        return _wire.dump_tool_result(result, params.ctx.usage - _wire.usage_in(input))

    def _restore(self, stored: Any, params: Any) -> Any:
        result, usage = _wire.restore_tool_result(stored)
        if usage:
            params.ctx.usage.incr(usage)
        return super()._restore(result, params)
