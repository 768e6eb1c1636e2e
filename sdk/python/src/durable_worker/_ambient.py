"""The clock and the randomness that a workflow sees, which are the same on every replay.

The engine gives each frame a time and a seed. They hold only for the workflow's own code: an import, a logger, another
thread and whatever runs between frames all get the real ones.
"""

import hashlib
import importlib
import os
import random
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from types import MethodType, ModuleType
from typing import Any

from . import _guard


class Moment:
    """The time and the seed of one frame."""

    def __init__(self, now_ms: int, seed: str, seeded: random.Random | None) -> None:
        self.now_ms, self._seed, self._draws = now_ms, seed, 0
        self._restarted: set[str] = set()
        self.has_read_clock = False
        self.seeded = seeded
        """The generator that `random` draws from, once the workflow has called `random.seed` with a seed of its own."""

    def nanoseconds(self) -> int:
        self.has_read_clock = True
        return self.now_ms * 1_000_000

    def seconds(self) -> float:
        return self.nanoseconds() / 1e9

    def urandom(self, size: int) -> bytes:
        # pydantic-ai draws these for a graph that it caches, so only an agent's first run in a process counts them.
        if any(frame.f_code.co_name == "generate_placeholder_node_id" for frame in _guard.stack()):
            with _guard.unwatched():
                return os.urandom(size)
        self._draws += 1
        return hashlib.shake_256(f"{self._seed}:{self._draws}".encode()).digest(size)

    def getrandbits(self, bits: int) -> int:
        if self.seeded:
            return self.seeded.getrandbits(bits)
        return int.from_bytes(self.urandom((bits + 7) // 8)) >> -bits % 8

    def random(self) -> float:
        return self.seeded.random() if self.seeded else self.getrandbits(53) / 2**53

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.seeded = None if a is None else _Random()
        if self.seeded:
            self.seeded.seed(a, version)

    def restart_uuids(self, module: dict[str, Any]) -> None:
        """Resets `uuid1` and `uuid7`, which count on from their last timestamp. That may have been another run's.

        The copies of those functions in libraries, such as pydantic-ai, are reset too.
        """
        if module["__name__"] not in self._restarted:
            self._restarted.add(module["__name__"])
            module.update({name: None for name in module if name.startswith("_last_") and "timestamp" in name})

    def getnode(self) -> int:
        """Returns a seeded node id, since a run may be replayed on another host.

        The multicast bit says that this is no host's address.
        """
        return int.from_bytes(self.urandom(6)) | 1 << 40


_Random = random.Random
_SHARED: Any = vars(random)["_inst"]


def _current() -> Moment | None:
    moment = _guard.watch.moment
    return moment if moment and not _guard.is_exempt() else None


def begin(moment: Moment | None) -> None:
    """Sets the time and seed for the workflow that this thread is about to run. None clears them."""
    _guard.watch.moment = moment
    # `random.gauss` makes two numbers at a time, and would hand the second to another run.
    _SHARED.gauss_next = None


def _stand_in(real: Callable[..., Any], replayed: Callable[..., Any]) -> MethodType:
    def call(_: object, /, *arguments: Any, **named: Any) -> Any:
        moment = _current()
        return replayed(moment, *arguments, **named) if moment else real(*arguments, **named)

    vars(call)["__wrapped__"], call.__name__ = real, real.__name__
    # Like the built-in that it stands for, a bound method takes no `self` when it is kept in a class.
    return MethodType(call, real)


@cache
def install() -> None:
    """Replaces the clocks and random sources that time-machine leaves alone, even where imported by name."""
    replayed: dict[Callable[..., Any], Callable[..., Any]] = {
        time.monotonic: Moment.seconds,
        time.monotonic_ns: Moment.nanoseconds,
        time.perf_counter: Moment.seconds,
        time.perf_counter_ns: Moment.nanoseconds,
        os.urandom: Moment.urandom,
        random.random: Moment.random,
        random.getrandbits: Moment.getrandbits,
        random.seed: Moment.seed,
        uuid.getnode: Moment.getnode,
    }
    stand_ins = {id(real): _stand_in(real, it) for real, it in replayed.items()}
    for module in list(sys.modules.values()):
        names = ModuleType.__getattribute__(module, "__dict__") if issubclass(type(module), ModuleType) else {}
        names.update({name: stand_ins[id(it)] for name, it in list(names.items()) if id(it) in stand_ins})
    # The other functions of `random` are methods of one generator, and draw through these two.
    vars(_SHARED).update(random=random.random, getrandbits=random.getrandbits)
    _seed_new_generators()


def _seed_new_generators() -> None:
    real = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        moment = _current() if a is None else None
        real(self, moment.urandom(32) if moment else a, version)

    type.__setattr__(random.Random, "seed", seed)


@cache
def _time_machine() -> Any:
    """Imports time-machine with pytest hidden from it.

    Otherwise it imports pytest, which is slow, and which some programs take as a sign that they are under test.
    """
    with ExitStack() as stack:
        if "pytest" not in sys.modules:
            modules: dict[str, Any] = sys.modules
            modules["pytest"] = None
            stack.callback(modules.pop, "pytest")
        return importlib.import_module("time_machine")


@contextmanager
def wall_clock() -> Iterator[None]:
    """Makes `datetime.now`, `time.time` and the like return the frame's time, however they were imported."""
    machine = _time_machine()

    def nanoseconds() -> int:
        if not (moment := _current()):
            return int(machine.escape_hatch.time.time_ns())
        if (caller := sys._getframe(1)).f_code.co_name.startswith("uuid"):
            moment.restart_uuids(caller.f_globals)
        return moment.nanoseconds()

    with ExitStack() as stack:
        # time-machine refuses to start in a test that freezegun has frozen, whose clock then holds.
        with suppress(RuntimeError):
            traveller = stack.enter_context(machine.travel(time.time(), tick=False))
            traveller.time_ns = nanoseconds
        yield
