"""Registers each of an agent's operations as an activity, and calls it as a step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NoReturn, cast

from pydantic import ValidationError
from pydantic_ai import durable_exec as seam
from pydantic_ai.capabilities import ModelFallback, RetryOnModelErrors
from pydantic_core import PydanticSerializationError

from .._app import App
from .._attempt import Attempt
from .._codec.compare import difference
from .._codec.schema import explain
from .._context import Context, current_context
from .._contracts import Activity, Limit, Options
from .._failure import Failure, Mismatch, as_failure
from . import _errors, _wire
from ._running import Running, running
from ._tokens import rejected, shown
from ._wire import Input, InputCodec, ToolCalls, Transports

_OWN_TOOLSET = "<agent>"


class StepOptions(Options, total=False):
    """The options of `App.activity`. Here `limit_key` takes the agent's deps."""

    limit: Limit
    limit_key: Callable[[Any], object]
    requires: str | Iterable[str]
    fatal: tuple[type[Exception], ...]


def workflow_context() -> Context:
    cx = current_context()
    assert cx
    return cx


def _stall(message: str) -> NoReturn:
    """Stalls the run from the workflow, where an error could be caught or would fail the run."""
    raise workflow_context()._copy.halt(message)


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
        attempt = running.get().attempt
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
        self._transports = backend.transports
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
        input = self._operation.parameter_transport.dump(params)
        activity = self._choose(input).with_options(**cast(Options, config or {}))
        if not activity._options.keys() & {"attempts", "retry_for_ms"} and self._is_tried_once(params):
            activity = activity.with_options(attempts=1)
        try:
            stored = await workflow_context().call(activity, input)
        except Failure as failure:
            if (error := _errors.received(failure)) is failure:
                raise
            raise error from None
        try:
            return self._restore(stored, params)
        except ValueError as error:
            why = explain(error, 1) if isinstance(error, ValidationError) else error
            remedy = "go back to that step with durable retry --from-step"
            _stall(f"the result of {activity.name!r} does not fit: {why}: {remedy}")

    async def _attempt(self, attempt: Attempt, input: Any) -> Any:
        token = running.set(step := Running(attempt))
        try:
            with seam.durable_unit_scope():
                params = self._operation.parameter_transport.load(input, runtime=None)
                result = await self._handle(params)
        except Exception as error:
            if as_failure(error) or isinstance(error, self._activity.fatal):
                raise
            raise _errors.sent(error) from error
        finally:
            running.reset(token)
        self._check_deps(attempt, input, params)
        try:
            return self._dump(result, params, input, step)
        except (PydanticSerializationError, TypeError, UnicodeError) as error:
            # The work is done, so the run stalls, and neither repeats it nor fails.
            raise Mismatch(TypeError(f"the result of {attempt.activity!r} cannot be JSON: {error}")) from None

    async def _handle(self, params: Any) -> Any:
        return await self._operation.handler(params)

    def _check_deps(self, attempt: Attempt, input: Input, params: Any) -> None:
        """Stalls the run if the step has changed its copy of the deps, since nothing else would see the change."""
        ctx = getattr(params, "ctx", None) or getattr(params, "run_context", None)
        if ctx and difference(self._transports.load_deps(input), ctx.deps):
            remedy = "return the value, or give an async tool that does no I/O durable=False to run it in the workflow"
            raise Mismatch(ValueError(f"{attempt.activity!r} changed ctx.deps, of which a step has a copy: {remedy}"))

    def _choose(self, input: Input) -> Activity[[Any], Any]:
        return self._activity

    def _is_tried_once(self, params: Any) -> bool:
        return False

    def _dump(self, result: Any, params: Any, input: Input, step: Running) -> Any:
        return self._operation.result_codec.dump(result)

    def _restore(self, stored: Any, params: Any) -> Any:
        return self._operation.result_codec.load(stored)


class _ModelRequest(_Operation):
    async def __call__(self, params: Any, *, config: object | None = None) -> Any:
        if text := shown.get():
            text.before(params)
        return await super().__call__(params, config=config)

    async def _handle(self, params: Any) -> Any:
        step = running.get()
        try:
            return await super()._handle(params)
        except Exception:
            if step.has_streamed:
                await step.attempt.astream(rejected(step.number))
            raise

    def _is_tried_once(self, params: seam.ModelRequestParams) -> bool:
        """Whether the agent has its own answer to a model's error, which retries here would hold up for hours."""
        found: list[bool] = []
        if root := params.run_context.root_capability:
            root.apply(lambda it: found.append(isinstance(it, ModelFallback | RetryOnModelErrors)))
        return any(found)

    def _dump(self, result: Any, params: Any, input: Input, step: Running) -> Any:
        stored = _wire.shorten_response(super()._dump(result, params, input, step))
        # Only here is the step's number known, and the workflow needs it to take the text back.
        return stored | {"step": step.number} if step.has_streamed else stored

    def _restore(self, stored: Any, params: Any) -> Any:
        response = stored if _wire.is_response(stored) else _wire.response_of(stored, params.model_request_parameters)
        if response is None:
            raise ValueError("""--result takes the text, as in '"Hello"', or the JSON of the agent's one output_type""")
        result = super()._restore(response, params)
        if text := shown.get():
            text.after(getattr(result, "response", result), response.get("step", 0))
        return result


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

    def _dump(self, result: Any, params: Any, input: Input, step: Running) -> Any:
        # A tool that runs another agent passes it `ctx.usage`, so that the run's limits count that too.
        return _wire.dump_tool_result(result, params.ctx.usage - _wire.usage_in(input), self._function(params))

    def _restore(self, stored: Any, params: Any) -> Any:
        result, usage = _wire.restore_tool_result(stored, self._function(params))
        if usage:
            params.ctx.usage.incr(usage)
        return result

    def _function(self, params: Any) -> Any:
        transport = self._operation.parameter_transport
        if isinstance(transport, ToolCalls):
            return transport.functions.get(getattr(params.tool, "original_name", None) or params.name)
        return None
