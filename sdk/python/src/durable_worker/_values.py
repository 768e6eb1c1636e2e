"""Small types that the whole SDK shares."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

Duration = timedelta | float
"""A length of time. A number is in seconds."""

NOTHING: Any = None
"""The default input, for a workflow, an activity or a signal that takes none."""


@dataclass(frozen=True)
class Blob:
    """A small reference to up to 256 MiB in the database. Pass it through a workflow in place of the bytes."""

    blob: str
    bytes: int


def milliseconds(duration: Duration) -> int:
    if not isinstance(duration, timedelta | int | float):
        raise TypeError(f"a duration is a timedelta or a number of seconds, and not {duration!r}")
    seconds = duration.total_seconds() if isinstance(duration, timedelta) else duration
    return round(min(max(seconds, 0), 1e12) * 1000)
