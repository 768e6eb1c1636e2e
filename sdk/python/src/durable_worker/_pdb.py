"""pdb on the terminal of `durable dev`, since an interpreter has none of its own."""

import os
import pdb  # noqa: T100
import threading
from functools import cache
from typing import IO, Any, Literal

_prompt = threading.RLock()


class TerminalPdb(pdb.Pdb):
    def __init__(self, terminal: str) -> None:
        super().__init__(stdin=_open(terminal, "r"), stdout=_open(terminal, "w"), nosigint=True)

    def interaction(self, *arguments: Any) -> None:
        """Gives the prompt to one thread at a time, since several attempts can reach the same line."""
        with _prompt:
            super().interaction(*arguments)

    def set_quit(self) -> None:
        """Lets the code go on. Otherwise pdb would raise `BdbQuit` in it, which fails the run."""
        self.clear_all_breaks()
        self.set_continue()

    def do_quit(self, arg: str) -> bool:
        """Leaves the debugger, and lets the run go on. Later versions of pdb would exit the interpreter."""
        self.set_quit()
        return True

    do_q = do_exit = do_EOF = do_quit


@cache
def _open(terminal: str, mode: Literal["r", "w"]) -> IO[str]:
    return os.fdopen(os.open(terminal, os.O_RDWR | os.O_NOCTTY), mode, buffering=1)
