"""Makes a fork of an interpreter behave like the fork of any program. It must never go on as an interpreter."""

import asyncio
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
_is_fork = False


def is_fork() -> bool:
    return _is_fork


def ignore_stop_signals() -> None:
    """Ignores SIGTERM and SIGINT.

    A service manager may signal every process, but only the worker decides when attempts stop.

    A fork gets the app's own handlers back.
    """
    # Unlike SIG_IGN, a handler is not passed on to the programs that this one runs.
    handlers = {number: signal.signal(number, _ignore) for number in _STOP_SIGNALS}
    masks: dict[int, set[int | signal.Signals]] = {}

    def hold() -> None:
        # A fork can be terminated before it has had time to restore its handlers.
        masks[threading.get_ident()] = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)

    def release() -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, masks.pop(threading.get_ident()))

    def restore() -> None:
        for number, handler in handlers.items():
            if signal.getsignal(number) is _ignore:
                signal.signal(number, handler or signal.SIG_DFL)
        release()

    os.register_at_fork(before=hold, after_in_parent=release, after_in_child=restore)


def _ignore(*_: object) -> None:
    pass


def leave_behind(loop: asyncio.AbstractEventLoop) -> None:
    """Stops this loop in any fork, which has a copy of every attempt on the loop and must run none of them."""

    def in_fork() -> None:
        global _is_fork
        _is_fork = True
        # `cancel` would drop their callbacks, and a task that is collected runs its `finally` blocks.
        for handle in getattr(loop, "_ready", ()):
            handle._cancelled = True
        loop.stop()

    os.register_at_fork(after_in_child=in_fork)


class _Exit:
    """A fork that leaves this block exits, as it would at the end of a program."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, stack: object) -> None:
        if not _is_fork:
            return
        code = error.code if isinstance(error, SystemExit) else error
        with suppress(BaseException):
            if isinstance(code, BaseException):
                traceback.print_exception(code)
            elif not isinstance(code, int | None):
                print(code, file=sys.stderr)
            sys.stdout.flush()
        os._exit(code & 0xFF if isinstance(code, int) else int(code is not None))


exits_here = _Exit()
