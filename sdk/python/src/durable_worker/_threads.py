"""Threads for attempts, which hand no thread-local from one attempt to the next.

A new thread costs several times what a small attempt does. So a thread is reused, but only if it is known to be clean.
"""

import gc
import sys
import threading
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue

from ._codec.compare import family


class Threads:
    def __init__(self) -> None:
        # All threads share a queue, so one that has just finished takes the next job, and none has to be woken.
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._idle: deque[None] = deque()
        self._classes = family(threading.local)
        # The garbage collector lists nothing that is frozen.
        gc.unfreeze()
        self._locals = [it for it in gc.get_referrers(*self._classes) if type(it) in self._classes]
        gc.freeze()
        # Reading a thread-local runs its class's `__init__`, which may do anything.
        self._can_look = all(type(it).__init__ is threading.local.__init__ for it in self._locals)
        self._references = self._count_references()

    def start(self, job: Callable[[], None]) -> None:
        """Runs a job on an idle thread, or else on a new one. Only one thread may call this."""
        if self._idle:
            self._idle.pop()
        else:
            threading.Thread(target=self._serve, name="activity", daemon=True).start()
        self._jobs.put(job)

    def _serve(self) -> None:
        # A thread inherits its starter's daemon flag, and the threads that an attempt starts must not be daemons.
        vars(threading.current_thread())["_daemonic"] = False
        while True:
            self._jobs.get()()
            if not self._is_clean():
                return
            self._idle.append(None)

    def _is_clean(self) -> bool:
        return self._can_look and self._count_references() == self._references and not any(map(vars, self._locals))

    def _count_references(self) -> int:
        """Counts the references to the thread-local classes.

        An instance or a subclass refers to its class, so the count changes once there is a new thread-local.
        """
        return sum(map(sys.getrefcount, self._classes))
