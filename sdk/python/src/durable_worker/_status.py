"""Reads a run from the view `durable_run_status`, on the application's own connection."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, Literal, NoReturn, TypeVar

from ._codec import SEPARATOR, codec
from ._contracts import Runnable
from ._failure import Failure, load, unpack
from ._sql import Database, is_table_missing

Out = TypeVar("Out")

_SELECT = "SELECT workflow, status, progress, result, hints, error, created_at, updated_at FROM durable_run_status"
_EPOCH = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True)
class RunStatus(Generic[Out]):
    """How a run stands, as the application's transaction sees it."""

    id: str
    workflow: str
    """The name of the workflow, or of a job's activity."""
    status: Literal["running", "stalled", "completed", "failed", "cancelled", "terminated"]
    progress: Any
    result: Out | None
    """The result, if the run has completed. Reading one of over 4 MiB raises ValueError."""
    error: Failure | None
    created_at: datetime
    updated_at: datetime


class _LargeResult(RunStatus[Any]):
    """A completed run whose result the view leaves out. Reading that raises, since None would be a wrong result."""

    @property
    def result(self) -> NoReturn:
        remedy = f"get it with client.run({self.id!r}).result()"
        raise ValueError(f"the run's result is over 4 MiB, which is more than status can read: {remedy}")

    @result.setter
    def result(self, _: object) -> None:
        pass

    def __repr__(self) -> str:
        return f"<RunStatus of {self.id!r}: completed, with a result of over 4 MiB>"


async def read_status(connection: object, run_id: str, target: Runnable[..., Any] | None) -> RunStatus[Any] | None:
    if not isinstance(run_id, str) or not isinstance(target, Runnable | None):
        raise TypeError("status takes a run's id, which is a str, and then the Workflow or the Activity itself")
    try:
        row = await (await Database.of(connection)).select(f"{_SELECT} WHERE id = ?", [run_id])
    except Exception as error:
        if not is_table_missing(error):
            raise
        remedy = "run durable setup, or ask a Client if the journal is in another database"
        raise RuntimeError(f"this database has no view durable_run_status: {remedy}") from error
    if row is None:
        return None
    workflow, status, progress, result, hints, failure, created_at, updated_at = row
    if target and target.name != workflow:
        raise TypeError(f"{run_id!r} is a run of {workflow!r}, and not of {target!r}: pass that one, or only the id")
    kind = _LargeResult if status == "completed" and result is None else RunStatus
    if result is not None:
        text = result + SEPARATOR + hints if hints else result
        result = unpack(target._result if target else codec(Any), text, "run's result")
    return kind(
        id=run_id,
        workflow=workflow,
        status=status,
        progress=progress and json.loads(progress),
        result=result,
        error=load(json.loads(failure)) if failure else None,
        created_at=_EPOCH + timedelta(milliseconds=int(created_at)),
        updated_at=_EPOCH + timedelta(milliseconds=int(updated_at)),
    )
