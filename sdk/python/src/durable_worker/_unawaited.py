"""Detects a coroutine that a workflow has made and forgotten to await. Python itself only warns of it."""

import gc
import sys
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

from . import _guard


@cache
def install() -> None:
    """Replaces the hook in `warnings` that Python calls before any filter, and with the coroutine itself."""
    warn: Callable[[Any], None] = vars(warnings)["_warn_unawaited_coroutine"]
    is_collecting = False

    def follow_collector(phase: str, _: object) -> None:
        nonlocal is_collecting
        is_collecting = phase == "start"

    def notice(coroutine: Any) -> None:
        copy, origin, frame = _guard.watch.copy, coroutine.cr_origin, sys._getframe().f_back
        # The garbage collector runs at other times on each replay, so what it finds must decide nothing.
        if is_collecting or not (copy and origin and frame):
            return warn(coroutine)
        # A coroutine that is dropped later may belong to a race's loser, which was cancelled before awaiting it.
        is_dropped_at_once = origin[0][:2] == (frame.f_code.co_filename, frame.f_lineno)
        if not is_dropped_at_once or _guard.is_library(origin[0][0]):
            return warn(coroutine)
        copy.forgotten.append((f"the call of {coroutine.__name__}", origin[0][0], origin[0][1]))
        return None

    gc.callbacks.append(follow_collector)
    vars(warnings)["_warn_unawaited_coroutine"] = notice
