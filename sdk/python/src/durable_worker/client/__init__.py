"""Clients of the HTTP API, at DURABLE_URL or on 127.0.0.1:7878, with DURABLE_TOKEN if that is set."""

from ._async import AsyncClient, AsyncRun
from ._calls import ApiError, ApiWarning, Deletion, PlannedStep, RetryPlan, StreamEvent, UnknownRun
from ._sync import Client, Run

__all__ = [
    "ApiError",
    "ApiWarning",
    "AsyncClient",
    "AsyncRun",
    "Client",
    "Deletion",
    "PlannedStep",
    "RetryPlan",
    "Run",
    "StreamEvent",
    "UnknownRun",
]
