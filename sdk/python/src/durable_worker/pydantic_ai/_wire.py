"""The JSON of an agent's steps. People read it, and may give a result by hand, so it leaves out what is usual."""

from __future__ import annotations

import dataclasses
from typing import Annotated, Any

import httpx
from opentelemetry.trace import get_tracer
from pydantic import AfterValidator, ConfigDict, PlainSerializer, TypeAdapter, ValidationError, with_config
from pydantic_ai import AgentStreamEvent, FunctionToolset, ModelMessage, ModelResponse, RunContext, Tool, ToolDefinition
from pydantic_ai import durable_exec as seam
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import ModelRequestContext, ModelRequestParameters
from pydantic_ai.settings import ToolOrOutput
from pydantic_ai.usage import RequestUsage, RunUsage, UsageLimits
from pydantic_ai.workspaces import WorkspaceRef
from pydantic_core import PydanticSerializationError, from_json, to_json, to_jsonable_python
from typing_extensions import TypedDict

from .._codec import FORMAT, Codec
from .._codec.schema import explain
from . import _exact

SPEC = seam.DurabilityEngineSpec(
    engine_name="durable-worker",
    durable_unit_noun="step",
    durable_container_noun="workflow",
    codec=seam.JSON_CODEC,
    toolset_lifecycles={"function": "enter-outside-durable", "mcp": "enter-outside-durable", "dynamic": "enter-never"},
    unsupported_runtime_toolset_kinds=frozenset({"function", "mcp", "dynamic"}),
    tool_config_key="durable",
    thread_wakeable_loop=False,
    _records_unit_failures=True,
)

# A run context's entry is left out if it has this value. Journals rely on these, so none ever changes.
_USUAL: dict[str, Any] = {
    **dict.fromkeys(("metadata", "tool_call_id", "tool_name", "tool_call_metadata", "deadline", "capability_active")),
    **dict.fromkeys(("tool_call_approved", "partial_output", "trace_include_content"), False),
    **{name: {} for name in ("retries", "_anchored_evidence", "_tool_names_by_kind")},
    **{name: [] for name in ("loaded_capability_ids", "discovered_tool_names", "_deferred_capability_ids")},
    "retry": 0,
    "max_retries": 1,
    "instrumentation_version": 5,
}
_USAGE = TypeAdapter(RunUsage)
_RECORDS: dict[str, TypeAdapter[Any]] = {"usage": _USAGE, "usage_limits": TypeAdapter(UsageLimits | None)}
_NO_USAGE = list(TypeAdapter(RequestUsage).dump_python(RequestUsage(), mode="json").items())
_TOOL_RESULT = TypeAdapter[Any](seam.CallToolResult)
_TOOL_DEF = TypeAdapter(ToolDefinition)


def _dump_settings(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: it.as_dict() if isinstance(it, httpx.Timeout) else it for name, it in settings.items()}


def _load_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Restores the settings that are objects. `ModelSettings` as the type would drop those of a provider."""
    kinds: dict[str, Any] = {"timeout": httpx.Timeout, "tool_choice": ToolOrOutput}
    return {name: kinds[name](**it) if name in kinds and isinstance(it, dict) else it for name, it in settings.items()}


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
class Input(TypedDict, total=False):
    """The input of any step. Most keys are fields of pydantic-ai's parameters for that kind of operation."""

    messages: list[ModelMessage]
    model_id: str
    model_settings: Annotated[dict[str, Any], PlainSerializer(_dump_settings), AfterValidator(_load_settings)]
    model_request_parameters: ModelRequestParameters
    attempt: int
    streaming: bool
    instructions: str
    response: ModelResponse
    event: AgentStreamEvent
    name: str
    tool_args: dict[str, Any]
    validated: dict[str, str]
    tool: dict[str, Any]
    original_name: str
    tool_def: ToolDefinition
    discovered_fingerprint: str
    arguments: dict[str, Any]
    call: seam.WorkspaceCall
    ref: WorkspaceRef
    create_token: str
    deps: Any
    deps_hints: str
    context: dict[str, Any]


class InputCodec(Codec[Input]):
    """Converts an input in one pass. The usual codec checks each value that it writes, which is slow for a history."""

    _input = TypeAdapter(Input)

    def __init__(self) -> None:
        pass

    def encode(self, value: Input, what: str, format: int = FORMAT) -> str:
        try:
            # A model is shown a tool's value by its aliases.
            return self._input.dump_json(value, by_alias=True).decode()
        except PydanticSerializationError as error:
            raise TypeError(f"the {what} cannot be JSON: {error}: keep settings and metadata to plain data") from None

    def decode(self, text: str, what: str, format: int = FORMAT) -> Input:
        try:
            return self._input.validate_json(text)
        except ValidationError as error:
            raise ValueError(f"the {what} does not have the expected type: {explain(error)}") from None


class _StepContext(seam.DurableRunContext[Any]):
    def unavailable_field_message(self, name: str) -> str:
        remedy = "pass what you need in deps, or give an async tool durable=False to run it in the workflow"
        return f"ctx.{name} stays in the workflow, and a step cannot read it: {remedy}"


class Transports(seam.ParameterTransports):
    """Turns the parameters of each kind of operation into an `Input`, and back."""

    def __init__(self, agent: AbstractAgent[Any, Any]) -> None:
        self._agent = agent
        try:
            self._deps = Codec[Any](Any if agent.deps_type is object else agent.deps_type)
        except Exception as error:
            why = str(error).partition(". ")[0]
            remedy = "keep only data in deps, such as ids, and open clients in a lifespan"
            raise TypeError(
                f"the deps of {agent.name!r} go to every step, and cannot be JSON: {why}: {remedy}"
            ) from None

    def dump_context(self, ctx: RunContext[Any]) -> Input:
        context = _StepContext.serialize_run_context(ctx)
        # A span's id differs on every replay.
        context = {name: it for name, it in context.items() if not name.endswith("_span")}
        for name, adapter in _RECORDS.items():
            context[name] = adapter.dump_python(context[name], mode="json", exclude_defaults=True)
        context = to_jsonable_python(context)
        if not any(context["_anchored_evidence"].values()):
            del context["_anchored_evidence"]
        if context["conversation_id"] == seam.conversation_id_from_run_id(context["run_id"]):
            del context["conversation_id"]
        input = Input(context={name: it for name, it in context.items() if name not in _USUAL or it != _USUAL[name]})
        if ctx.deps is not None:
            try:
                input["deps"], hints = _exact.dump(self._deps, ctx.deps, f"deps of {self._agent.name!r}")
            except TypeError as error:
                remedy = f"give the Agent deps_type={type(ctx.deps).__name__}, or pass deps of its deps_type"
                raise TypeError(f"{error}: {remedy}") from None
            if hints:
                input["deps_hints"] = hints
        return input

    def load_deps(self, input: Input) -> Any:
        if "deps" not in input:
            return None
        return _exact.load(self._deps, input["deps"], input.get("deps_hints", ""), f"deps of {self._agent.name!r}")

    def load_context(self, input: Input) -> RunContext[Any]:
        context = from_json(to_json(_USUAL)) | input["context"] | {"tracer": get_tracer("pydantic-ai")}
        context.setdefault("conversation_id", seam.conversation_id_from_run_id(context["run_id"]))
        return _StepContext.restore(context, deps=self.load_deps(input), agent=self._agent, engine_spec=SPEC)

    def model_request(self, result_type: object) -> _Fields:
        return _Fields(self, seam.ModelRequestParams)

    def compact_messages(self) -> _Fields:
        return _Compaction(self, seam.ModelCompactMessagesParams)

    def cancel_suspended_response(self) -> _Fields:
        return _Fields(self, seam.ModelCancelSuspendedResponseParams)

    def event_stream_handler(self) -> _Fields:
        return _Fields(self, seam.EventStreamHandlerParams)

    def capability_operation(self, declaration: object) -> _Fields:
        return _Fields(self, seam.CapabilityOperationParams)

    def workspace_call(self) -> _Fields:
        return _Fields(self, seam.WorkspaceCallParams)

    def function_call(self, toolset: FunctionToolset[Any]) -> _Fields:
        return ToolCalls(self, toolset)

    def mcp_call(self, toolset: Any) -> _Fields:
        return ToolCalls(self, toolset)

    def dynamic_call(self, toolset: object) -> _Fields:
        return _Fields(self, seam.DynamicToolsetCallToolParams)

    def get_tools(self, toolset: object) -> _Fields:
        return _Fields(self, seam.ToolsetGetToolsParams)

    get_instructions = dynamic_get_tools = get_tools


class _Fields(seam.ParameterTransport[Any, Input]):
    """Carries each field of the parameters under its own name."""

    def __init__(self, transports: Transports, kind: type[Any]) -> None:
        self._transports, self._kind = transports, kind
        names = {it.name: it for it in dataclasses.fields(kind)}
        self._context = "ctx" if "ctx" in names else "run_context"
        # A field is left out if it has its default, which is None for one that declares none.
        self._defaults = {
            name: None if it.default is dataclasses.MISSING else it.default
            for name, it in names.items()
            if name != self._context
        }

    def dump(self, params: Any) -> Input:
        fields: Any = {name: it for name, it in self._take(params).items() if it is not None}
        for name in fields.keys() & {"tool_args", "arguments"}:
            fields[name] = to_jsonable_python(fields[name])
        ctx = getattr(params, self._context)
        input: Input = fields | (self._transports.dump_context(ctx) if ctx else {})
        return input

    def load(self, payload: Input, *, runtime: object = None) -> Any:
        ctx = self._transports.load_context(payload) if "context" in payload else None
        fields = {name: payload.get(name, default) for name, default in self._defaults.items()}
        return self._kind(**fields | self._rebuild(payload, ctx), **{self._context: ctx})

    def _take(self, params: Any) -> dict[str, Any]:
        return {name: it for name, default in self._defaults.items() if (it := getattr(params, name)) != default}

    def _rebuild(self, input: Input, ctx: Any) -> dict[str, Any]:
        return {}


class _Compaction(_Fields):
    _REQUEST = ("messages", "model_settings", "model_request_parameters")

    def _take(self, params: Any) -> dict[str, Any]:
        fields = super()._take(params)
        request = fields.pop("request_context")
        return {name: getattr(request, name) for name in (*self._REQUEST, "streaming")} | fields

    def _rebuild(self, input: Input, ctx: Any) -> dict[str, Any]:
        fields: Any = {name: input.get(name) for name in ("model", *self._REQUEST)}
        request = ModelRequestContext(**fields)
        request.model_id, request.streaming = input.get("model_id"), input["streaming"]
        return {"request_context": request}


class ToolCalls(_Fields):
    """Carries a call of a function or of an MCP server's tool, with what the run has changed in its definition."""

    def __init__(self, transports: Transports, toolset: Any) -> None:
        super().__init__(transports, seam.ToolsetCallToolParams)
        self._toolset = toolset
        self.functions = toolset.tools if isinstance(toolset, FunctionToolset) else {}

    def _declared(self, name: str) -> dict[str, Any]:
        return _TOOL_DEF.dump_python(self.functions[name].tool_def, mode="json") if name in self.functions else {}

    def _take(self, params: Any) -> dict[str, Any]:
        original = getattr(params.tool, "original_name", None) or params.name
        declared, used = self._declared(original), _TOOL_DEF.dump_python(params.tool.tool_def, mode="json")
        changes = {name: it for name, it in used.items() if name not in declared or declared[name] != it}
        renamed = None if original == params.name else original
        fields = {"name": params.name, "tool_args": params.tool_args, "tool": changes or None, "original_name": renamed}
        if function := self.functions.get(original):
            fields |= _exact.dump_arguments(function, params.tool_args, params.ctx)
        return fields

    def dump(self, params: Any) -> Input:
        input = super().dump(params)
        if (usual := _usual_for_tool(input)).items() <= input["context"].items():
            input["context"] = {name: it for name, it in input["context"].items() if name not in usual}
        return input

    def load(self, payload: Input, *, runtime: object = None) -> Any:
        if "tool_call_id" in payload["context"] and "tool_name" not in payload["context"]:
            payload = payload | {"context": payload["context"] | _usual_for_tool(payload)}
        return super().load(payload)

    def _rebuild(self, input: Input, ctx: Any) -> dict[str, Any]:
        original, named, fields = function_of(input), {}, {}
        if isinstance(self._toolset, FunctionToolset):
            named = {"original_name": original}
            if original not in self.functions:
                raise UserError(f"the tool {original!r} is gone: keep a tool until the runs that call it have ended")
            function, hints = self.functions[original], input.get("validated")
            fields["tool_args"] = _exact.load_arguments(function, input["tool_args"], hints, ctx)
        definition = _TOOL_DEF.validate_python(self._declared(original) | input.get("tool", {}))
        return fields | {"tool": self._toolset.tool_for_tool_def(definition, ctx=ctx, **named)}


def _usual_for_tool(input: Input) -> dict[str, Any]:
    return {"tool_name": input["name"], "_tool_capability_id": None}


def function_of(input: Input) -> str:
    """Returns the name under which a toolset knows the tool that is called."""
    return input.get("original_name") or input.get("name", "")


def usage_in(input: Input) -> RunUsage:
    return _USAGE.validate_python(input["context"]["usage"])


_WHOLE = "pydantic_ai"


def dump_tool_result(outcome: Any, usage: RunUsage, function: Tool[Any] | None) -> Any:
    """Returns the tool's own value, unless there is more to say, such as `ModelRetry` or what another agent used."""
    # A model is shown a tool's value by its aliases.
    result = _TOOL_RESULT.dump_python(outcome, mode="json", by_alias=True, warnings=False)
    more = {"usage": _USAGE.dump_python(usage, mode="json")} if usage.has_values() else {}
    if function and result["kind"] == "tool_return" and (typed := _exact.dump_result(function, outcome.result)):
        result["result"], more["hints"] = typed
    is_plain = not more and result["kind"] == "tool_return" and result.keys() == {"kind", "result"}
    return result["result"] if is_plain and not _is_whole(result["result"]) else {_WHOLE: result} | more


def restore_tool_result(stored: Any, function: Tool[Any] | None) -> tuple[Any, RunUsage | None]:
    whole: Any = stored if _is_whole(stored) else {_WHOLE: {"kind": "tool_return", "result": stored}}
    outcome = _TOOL_RESULT.validate_python(whole[_WHOLE])
    if function and "hints" in whole:
        value = _exact.load_result(function, whole[_WHOLE]["result"], whole["hints"])
        outcome = dataclasses.replace(outcome, result=value)
    return outcome, _USAGE.validate_python(whole["usage"]) if "usage" in whole else None


def _is_whole(stored: object) -> bool:
    return isinstance(stored, dict) and _WHOLE in stored


def shorten_response(response: dict[str, Any]) -> dict[str, Any]:
    if response.get("kind") != "response":
        return response
    usage = {name: it for name, it in response["usage"].items() if (name, it) not in _NO_USAGE}
    return _without_nulls(response | {"parts": list(map(_without_nulls, response["parts"])), "usage": usage})


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: it for name, it in fields.items() if it is not None or name == "content"}


def is_response(stored: Any) -> bool:
    fields = stored.get("response", stored) if isinstance(stored, dict) else None
    parts = fields.get("parts") if isinstance(fields, dict) else None
    return isinstance(parts, list) and all(isinstance(it, dict) and "part_kind" in it for it in parts)


def response_of(given: Any, request: ModelRequestParameters) -> Any:
    """Returns the response for an answer that a person gave as its text, or as the agent's output, or else None."""
    if isinstance(given, str):
        return {"parts": [{"part_kind": "text", "content": given}]}
    if len(request.output_tools) == 1 and given is not None:
        [tool] = request.output_tools
        args = {tool.outer_typed_dict_key: given} if tool.outer_typed_dict_key else given
        return {"parts": [{"part_kind": "tool-call", "tool_name": tool.name, "args": args, "tool_call_id": "by_hand"}]}
    return response_of(to_json(given).decode(), request) if request.output_object and isinstance(given, dict) else None
