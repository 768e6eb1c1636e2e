"""Threads for attempts, which hand no thread-local from one attempt to the next.

A new thread costs several times what a small attempt does. So one is used again, but only if it is known to be clean.
"""

import gc
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ._codec.compare import family


class Threads:
    def __init__(self) -> None:
        self._idle: list[ThreadPoolExecutor] = []
        self._classes = family(threading.local)
        # The garbage collector lists nothing that is frozen.
        gc.unfreeze()
        self._locals = [it for it in gc.get_referrers(*self._classes) if type(it) in self._classes]
        gc.freeze()
        # To look into a local runs its class's `__init__`, which may do anything.
        self._can_look = all(type(it).__init__ is threading.local.__init__ for it in self._locals)
        self._references = self._count_references()

    def start(self, work: Callable[[], None]) -> None:
        """Only one thread may call this."""
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1, thread_name_prefix="activity")
        thread.submit(self._run, thread, work)

    def _run(self, thread: ThreadPoolExecutor, work: Callable[[], None]) -> None:
        work()
        if self._can_look and self._count_references() == self._references and not any(map(vars, self._locals)):
            self._idle.append(thread)
        else:
            thread.shutdown(wait=False)

    def _count_references(self) -> int:
        """An instance or a subclass refers to its class, so this changes once there is a local that we do not know."""
        return sum(map(sys.getrefcount, self._classes))
