"""Notices real I/O in a workflow.

There is no sandbox: Python itself reports these calls, and imports are let through.
"""

import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

_EVENTS = {
    "open": "opens a file",
    "os.system": "runs a program",
    "os.remove": "removes a file",
    "os.rename": "renames a file",
    "socket.connect": "uses the network",
    "socket.getaddrinfo": "uses the network",
    "socket.sendto": "uses the network",
    "http.client.send": "uses the network",
    "sqlite3.connect": "uses a database",
    "subprocess.Popen": "runs a program",
    "thread.start": "starts a thread",
    "time.sleep": "blocks in time.sleep",
}
# What these do decides nothing.
_HARMLESS = {
    *("importlib", "_frozen_importlib", "_frozen_importlib_external", "zoneinfo", "gettext"),
    *("logging", "structlog", "loguru", "sentry_sdk", "warnings", "linecache", "traceback"),
    *("coverage", "bdb", "pdb", "pydevd", "_pydevd_bundle", "debugpy"),
}
_LIBRARIES = (str(Path(__file__).parent), "<", *(sysconfig.get_path(it) for it in ("stdlib", "purelib", "platlib")))


class _Watch(threading.local):
    refuse: Callable[[str], BaseException] | None = None


watch = _Watch()


@cache
def install() -> None:
    sys.addaudithook(_audit)
    # Not every version of Python reports these two.
    _report(time, "sleep", "time.sleep")
    _report(threading.Thread, "start", "thread.start")


def _report(owner: object, name: str, event: str) -> None:
    original = getattr(owner, name)

    def reporting(*arguments: Any) -> Any:
        _audit(event, arguments)
        return original(*arguments)

    setattr(owner, name, reporting)


@contextmanager
def unwatched() -> Iterator[None]:
    refuse, watch.refuse = watch.refuse, None
    try:
        yield
    finally:
        watch.refuse = refuse


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _EVENTS and (refuse := watch.refuse) and not (event == "open" and "zoneinfo" in str(arguments[0])):
        packages = {frame.f_globals.get("__name__", "").partition(".")[0] for frame in stack()}
        if _HARMLESS.isdisjoint(packages):
            raise refuse(_EVENTS[event])


def stack() -> list[FrameType]:
    """The workflow's frames, innermost first."""
    frames = []
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals.get("__name__") != "asyncio.events":
        frames.append(frame)
        frame = frame.f_back
    return frames


def place(frames: list[FrameType]) -> str:
    """The innermost line that is the app's own."""
    own = [frame for frame in frames if not frame.f_code.co_filename.startswith(_LIBRARIES)]
    own = own or [frame for frame in frames if not frame.f_code.co_filename.startswith(_LIBRARIES[0])]
    return f" at {own[0].f_code.co_filename}:{own[0].f_lineno}" if own else ""
