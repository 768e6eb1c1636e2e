"""Detects real I/O in a workflow.

There is no sandbox: Python itself reports these calls, and imports are let through.
"""

from __future__ import annotations

import os
import site
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._ambient import Moment
    from ._run import Copy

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
# Runs of earlier formats were allowed these calls, and have to be able to finish.
_EVENTS_OF_FORMAT_3 = {
    **dict.fromkeys(("os.listdir", "os.scandir", "os.walk", "os.fwalk", "glob.glob"), "reads a folder"),
    **dict.fromkeys(("os.mkdir", "os.rmdir", "os.link", "os.symlink"), "changes a folder"),
    **dict.fromkeys(("os.chmod", "os.chown", "os.truncate", "os.utime"), "changes a file"),
    **dict.fromkeys(("os.fork", "os.exec", "os.posix_spawn", "os.kill"), "runs or signals a program"),
    **dict.fromkeys(("socket.gethostbyname", "socket.gethostbyaddr", "socket.bind"), "uses the network"),
}
_WATCHED = _EVENTS | _EVENTS_OF_FORMAT_3
# These packages may do I/O, since it does not affect a workflow's decisions.
_HARMLESS = {
    *("importlib", "_frozen_importlib", "_frozen_importlib_external", "zoneinfo", "gettext"),
    *("logging", "structlog", "loguru", "sentry_sdk", "warnings", "linecache", "traceback"),
    *("coverage", "bdb", "pdb", "pydevd", "debugpy"),
}
# These packages also have decorators, and a function that they wrap is still the workflow's own code.
_TRACERS = {"sentry_sdk", "opentelemetry", "loguru"}
_LIBRARIES = (str(Path(__file__).parent), "<", *(sysconfig.get_path(it) for it in ("stdlib", "purelib", "platlib")))
_INSTALLED = tuple(
    os.path.join(os.path.abspath(it), "")
    for it in (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), *site.getsitepackages(), site.USER_SITE)
    if it
)
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


class _Watch(threading.local):
    refuse: Callable[[str], BaseException] | None = None
    copy: Copy | None = None
    """The workflow copy that is running, if its format is 3 or later."""
    moment: Moment | None = None
    entry: CodeType | None = None
    """The function that runs a workflow copy. The stack frames of its callers are not the workflow's."""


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
    held, watch.refuse, watch.moment = (watch.refuse, watch.moment), None, None
    try:
        yield
    finally:
        watch.refuse, watch.moment = held


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _WATCHED or not (refuse := watch.refuse) or (event == "open" and "zoneinfo" in str(arguments[0])):
        return
    if (event in _EVENTS or watch.copy) and _HARMLESS.isdisjoint(map(package, stack())):
        path = _path(arguments[0]) if event in ("open", "os.listdir", "os.scandir") else None
        if path is None:
            raise refuse(_WATCHED[event])
        # What an installed package ships with, such as its locales, is as fixed as its code.
        if not f"{path}/".startswith(_INSTALLED) or (event == "open" and arguments[2] & _WRITING):
            raise refuse(f"{_WATCHED[event]} ({path})")


def _path(given: object) -> str | None:
    return os.path.abspath(os.fsdecode(given)) if isinstance(given, str | bytes | os.PathLike) else None


def is_exempt() -> bool:
    """Whether the running code belongs to an import, a logger or a tracer, which get the real clock and randomness."""
    is_own = False
    for frame in stack():
        name = package(frame)
        if name in _TRACERS:
            if not is_own:
                return True
        elif name in _HARMLESS:
            return True
        is_own = is_own or not is_library(frame.f_code.co_filename)
    return False


def package(frame: FrameType) -> str:
    name = str(frame.f_globals.get("__name__", ""))
    # pydevd, which is the debugger in debugpy and in PyCharm, is a dozen top-level modules.
    return "pydevd" if name.startswith(("pydevd_", "_pydev")) else name.partition(".")[0]


def is_library(path: str) -> bool:
    return path.startswith(_LIBRARIES)


def stack() -> list[FrameType]:
    """Returns the workflow's stack frames, innermost first."""
    frames = []
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals.get("__name__") != "asyncio.events" and frame.f_code is not watch.entry:
        frames.append(frame)
        frame = frame.f_back
    return frames


def place(frames: list[FrameType]) -> str:
    """Describes the file and line of the innermost stack frame in the app's own code."""
    own = [frame for frame in frames if not is_library(frame.f_code.co_filename)]
    own = own or [frame for frame in frames if not frame.f_code.co_filename.startswith(_LIBRARIES[0])]
    return f" at {own[0].f_code.co_filename}:{own[0].f_lineno}" if own else ""
