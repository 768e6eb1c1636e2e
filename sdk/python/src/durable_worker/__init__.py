"""Durable workflows on the database that you already have.

`App` holds workflows and activities. `Context` is all that a workflow can do, and `Attempt` all that an activity knows.
`Client`, `AsyncClient`, `within` and `awithin` start runs from any other program.
"""

import os
from typing import TYPE_CHECKING, Any

from . import _ambient
from ._app import App
from ._attempt import Attempt
from ._context import Context, Saga
from ._contracts import Activity, Limit, Query, Signal, Update, Workflow
from ._failure import Failure, RetryAfter, TimedOut
from ._handlers import Reply
from ._inbox import AsyncInbox, Inbox, awithin, within
from ._status import RunStatus
from ._steps import Step
from ._values import Blob

if TYPE_CHECKING:
    from .client import (
        ApiError,
        ApiWarning,
        AsyncClient,
        AsyncRun,
        Client,
        Deletion,
        PlannedStep,
        RetryPlan,
        Run,
        StreamEvent,
        UnknownRun,
    )

__all__ = [
    "Activity",
    "ApiError",
    "ApiWarning",
    "App",
    "AsyncClient",
    "AsyncInbox",
    "AsyncRun",
    "Attempt",
    "Blob",
    "Client",
    "Context",
    "Deletion",
    "Failure",
    "Inbox",
    "Limit",
    "PlannedStep",
    "Query",
    "Reply",
    "RetryAfter",
    "RetryPlan",
    "Run",
    "RunStatus",
    "Saga",
    "Signal",
    "Step",
    "StreamEvent",
    "TimedOut",
    "UnknownRun",
    "Update",
    "Workflow",
    "awithin",
    "within",
]

# This must precede the app's classes, whose default factories keep hold of the functions that they were given.
if os.environ.get("DURABLE_INTERPRETER") == "workflows":
    _ambient.install()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Imports the client when it is first used, so that an interpreter starts sooner."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import client

        return getattr(client, name)
