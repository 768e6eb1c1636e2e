"""The capability that a durable agent has. Outside a workflow it changes nothing."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic_ai import Agent, AgentRunResult, DeferredToolRequests, DeferredToolResults, RunContext
from pydantic_ai.agent import AbstractAgent, EventStreamHandler
from pydantic_ai.capabilities import CapabilityOrdering, HandleDeferredToolCalls, WrapRunHandler
from pydantic_ai.durable_exec import BaseDurabilityCapability, conversation_id_from_run_id
from pydantic_ai.exceptions import AgentRunError, UserError
from pydantic_ai.models import Model, ModelResolutionContext, StreamedResponse, infer_model
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.providers import infer_provider_class
from pydantic_ai.tools import AgentDepsT

from .. import _guard
from .._app import App
from .._context import current_context
from .._contracts import Activity
from .._failure import Failure
from .._values import Duration, milliseconds
from ._answers import Waiter, answer_calls
from ._errors import add_base, check_finished
from ._operations import Backend, StepOptions, workflow_context
from ._running import running
from ._tokens import Shown, publish, shown
from ._wire import SPEC, Transports

_MOST_MODELS = 100
_OVERRIDE = "agent.override"


class Durability(BaseDurabilityCapability[AgentDepsT]):
    """Makes each of an agent's model requests and tool calls a step of the workflow that runs it.

    `model_options` and `tool_options` are those of their activities. With `stream`, the model's text goes to the run's
    stream. A call that needs a person waits for a signal, for at most `answer_timeout`. The rest are pydantic-ai's own.
    """

    engine_spec = SPEC
    _records_wrapper_toolset_leaves = True
    _delivers_failed_unit_side_effects = True

    def __init__(
        self,
        app: App,
        *,
        model_options: StepOptions | None = None,
        tool_options: StepOptions | None = None,
        stream: bool = True,
        answer_timeout: Duration | None = None,
        models: Mapping[str, Model] | None = None,
        event_stream_handler: EventStreamHandler[AgentDepsT] | None = None,
        name: str | None = None,
    ) -> None:
        if not isinstance(app, App):
            raise TypeError(f"Durability takes the App that serves the agent's steps, and not {app!r}")
        if answer_timeout is not None and not milliseconds(answer_timeout):
            raise ValueError("answer_timeout must be above 0, or None to wait for as long as it takes")
        super().__init__(models=models, event_stream_handler=event_stream_handler, name=name)
        self._app, self._stream, self._answer_timeout = app, stream, answer_timeout
        self._model_options, self._tool_options = model_options or {}, tool_options or {}

    @property
    def activities(self) -> list[Activity[[Any], Any]]:
        """The agent's activities, for a test to mock. Read this from `Durability.from_agent(agent)`."""
        return self._backend.activities()

    @property
    def in_durable_context(self) -> bool:
        return current_context() is not None

    @property
    def _override(self) -> Any:
        """The model that a test has given to `agent.override`, or None."""
        option = self.agent._override_model.get() if isinstance(self.agent, Agent) else None
        return option and option.value

    @property
    def _streams(self) -> bool:
        return self._stream and _can_stream(self._override or (self.agent and self.agent.model))

    def _registered_model_id(self, model: Model) -> tuple[bool, str | None]:
        known = super()._registered_model_id(model)
        return (True, _OVERRIDE) if not known[0] and model is self._override else known

    async def _resolve_model_for_request(self, model_id: str | None, run_context: RunContext[AgentDepsT]) -> Model:
        if model_id != _OVERRIDE:
            return await super()._resolve_model_for_request(model_id, run_context)
        if not isinstance(model := self._override, Model):
            raise UserError("agent.override reaches a step only around a test: give Durability the model in models=")
        return model

    def _completed_stream_result(self, params: Any, model: Model, streamed: StreamedResponse, *more: Any) -> Any:
        check_finished(streamed, running.get().attempt)
        return super()._completed_stream_result(params, model, streamed, *more)

    def _check_bindable(self) -> None:
        if self.in_durable_context:
            raise TypeError("workers learn an agent's steps as they start: make it at the top of a module")

    def _bind_to_agent(self, agent: AbstractAgent[AgentDepsT, Any]) -> None:
        self._backend = Backend(self._app, self.name, Transports(agent), self._model_options, self._tool_options)
        self._app._stand_ins.append(lambda: self.activities if self._override else [])
        if isinstance(agent.model, str):
            # A provider's package takes seconds to import, which is too long for a workflow or the attempts' loop.
            with suppress(ImportError, ValueError, UserError):
                infer_provider_class(agent.model.partition(":")[0])
        if self._event_stream_handler:
            self._bound_event_operation = self._bind_event_operation(self._backend)
        super()._bind_to_agent(agent)

    def get_durable_operation_backend(self) -> Backend:
        return self._backend

    async def resolve_model_id(self, ctx: ModelResolutionContext[AgentDepsT], *, model_id: str) -> Model | None:
        """Builds a model that no other capability knows, once in each process.

        pydantic-ai would build it for every request, with new connections, and also in the workflow, where a provider's
        client must not read its settings.
        """
        model = await super().resolve_model_id(ctx, model_id=model_id)
        if model or not (self.in_durable_context or self.in_durable_unit):
            return model
        with _guard.unwatched():
            model = infer_model(model_id)
        if len(self._extra_models) < _MOST_MODELS:
            self.register_model(model_id, model)
        return model

    def get_ordering(self) -> CapabilityOrdering:
        ordering = super().get_ordering()
        return replace(ordering, wrapped_by=(*ordering.wrapped_by, HandleDeferredToolCalls))

    def get_default_run_id(self) -> str | None:
        """Returns a recorded id. It is in the input of each step, so it must survive a deploy."""
        return str(cx.uuid()) if (cx := current_context()) else None

    def get_default_conversation_id(self, run_id: str) -> str | None:
        return conversation_id_from_run_id(run_id) if self.in_durable_context else None

    async def _patched(self, patch_id: str) -> bool:
        """Lets a live run go on as it began, after an upgrade of pydantic-ai that changes its steps."""
        return workflow_context().changed(patch_id)

    async def wrap_run(self, ctx: RunContext[AgentDepsT], *, handler: WrapRunHandler) -> AgentRunResult[Any]:
        if not (cx := current_context()):
            return await handler()
        if getattr(ctx.agent, "_concurrency_limiter", None):
            remedy = 'give Durability model_options={"limit": Limit(...)}, which holds across all workers'
            raise UserError(f"max_concurrency would have workflows wait for each other in memory: {remedy}")
        token = shown.set(text := Shown(cx) if self._streams else None)
        try:
            # With any executor, plain callbacks such as instructions go through the loop, which runs them itself.
            with cx.without_threads(), Agent.using_thread_executor(Executor()):
                return await super().wrap_run(ctx, handler=handler)
        except Exception as error:
            if text:
                text.fail()
            # A usage limit, or a model that keeps failing validation, is no bug in the workflow.
            if isinstance(error, AgentRunError):
                add_base(error, Failure)
            raise
        finally:
            shown.reset(token)

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[AgentDepsT], *, requests: DeferredToolRequests
    ) -> DeferredToolResults | None:
        cx = current_context()
        # An agent that can return its requests has a caller that deals with them.
        if not cx or (ctx.agent and _has_requests(ctx.agent.output_type)):
            return None
        return await answer_calls(cx, requests, self._answer_timeout)

    def external_event_waiter(self) -> Waiter:
        return Waiter(workflow_context())

    @property
    def has_wrap_run_event_stream(self) -> bool:
        """Whether pydantic-ai asks the model for a stream, even in `agent.run`."""
        return super().has_wrap_run_event_stream or (self._streams and self.in_durable_context)

    def _model_stream_event_handler(self) -> EventStreamHandler[AgentDepsT] | None:
        own = super()._model_stream_event_handler()
        return partial(publish, own) if self._streams else own


def _can_stream(model: object) -> bool:
    if isinstance(model, FunctionModel):
        return model.stream_function is not None
    return getattr(type(model), "request_stream", None) is not Model.request_stream


def _has_requests(output_type: object) -> bool:
    members = output_type if isinstance(output_type, list | tuple) else getattr(output_type, "__args__", ())
    return output_type is DeferredToolRequests or any(map(_has_requests, members))
