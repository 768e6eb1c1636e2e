"""Runs `durable dev` from an app that an editor has started under debugpy.

Each interpreter connects out to the editor, as a subprocess of that app. So none needs a port, even during a reload.
"""

import importlib
import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from ._binaries import binary

# A worker keeps the variables that begin with DURABLE_ from its app.
_EDITOR = "DEBUGPY_DURABLE_EDITOR"


def is_attached() -> bool:
    return "debugpy" in sys.modules and bool(sys.modules["debugpy"].is_client_connected())


def run_dev() -> int:
    """Runs `durable dev` on this program, and returns its exit code."""
    # Only pydevd knows the address and the token with which its own subprocesses would connect.
    setup = sys.modules["pydevd"].SetupHolder.setup
    editor = {
        "folder": str(Path(sys.modules["debugpy"].__path__[0]).parent),
        "address": [setup["client"], setup["port"]],
        "options": {"access_token": setup.get("client-access-token"), "parent_session_pid": os.getpid()},
    }
    module = sys.modules["__main__"].__spec__
    program = ["-m", module.name] if module and module.name != "__main__" else sys.argv[:1]
    app = shlex.join([sys.executable, "-Xfrozen_modules=off", *program, *sys.argv[1:]])
    dev = subprocess.Popen([binary("durable"), "dev", "--app", app], env=os.environ | {_EDITOR: json.dumps(editor)})
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: dev.terminate())
    return dev.wait()


def take_editor() -> Any:
    """Returns how to reach the editor, if there is one, and keeps that from this process's children."""
    return json.loads(os.environ.pop(_EDITOR, "null"))


def join(editor: Any) -> None:
    """Connects to the editor, and waits until it has set its breakpoints."""
    # An editor brings its own debugpy, which the app's environment need not have.
    sys.path.insert(0, editor["folder"])
    try:
        debugpy = importlib.import_module("debugpy")
    finally:
        sys.path.remove(editor["folder"])
    try:
        debugpy.connect(tuple(editor["address"]), **editor["options"])
        debugpy.wait_for_client()
    except (OSError, TypeError) as error:
        print(f"cannot join the editor's session, which takes debugpy 1.8.16 or later: {error!r}", file=sys.stderr)
