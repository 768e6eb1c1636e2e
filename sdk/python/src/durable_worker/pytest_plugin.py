"""The fixtures that pytest has once this package is installed."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import TypeVar

import pytest

from ._contracts import Workflow
from ._values import NOTHING
from .testing import Chaos, TestRun

In = TypeVar("In")
Out = TypeVar("Out")


class Durable:
    """The type of the fixture `durable`."""

    def __init__(self, runs: ExitStack) -> None:
        self._runs = runs

    def __call__(self, workflow: Workflow[In, Out], input: In = NOTHING) -> TestRun[Out]:
        return self._runs.enter_context(TestRun(workflow, input))


@pytest.fixture
def durable() -> Iterator[Durable]:
    """`durable(workflow, input)` gives a run with mocks, a clock that skips, and no database."""
    with ExitStack() as runs:
        yield Durable(runs)


@pytest.fixture
def durable_chaos(tmp_path_factory: pytest.TempPathFactory) -> Chaos:
    """Runs workflows under real kills, on a scratch database."""
    return Chaos(tmp_path_factory.mktemp("durable"))
