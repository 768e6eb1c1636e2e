"""Real debuggers under `durable dev`. Each stops in a workflow and in activities for longer than every timeout."""

import json
import os
import select
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from queue import SimpleQueue

import observed
from conftest import free_port, until

APP = f"python {observed.__file__}"
STOPS = [("debugged", "10"), ("stops", "10"), ("stops_the_loop", "11")]
TIMEOUTS = {"DURABLE_HANG_TIMEOUT": "3s", "DURABLE_LEASE": "3s"}


def outlast_the_timeouts():
    time.sleep(4)


def start(world):
    health = {"args": ["durable", "health"], "env": world.environment, "capture_output": True}
    until("dev serves", lambda: subprocess.run(**health, check=False).returncode == 0)
    world.run("durable", "start", "debugged", "10", "--id=debugged")


def assert_completes_with_nothing_repeated(world):
    assert world.run("durable", "result", "debugged", "--timeout=60s") == "12\n"
    assert (world.folder / "ran").read_text() == "def\nasync def\n"
    return world.run("durable", "logs", "debugged")


class Terminal:
    def __init__(self):
        self._ours, self.theirs = os.openpty()
        self._unread = ""

    def read_until(self, text):
        while text not in self._unread:
            assert select.select([self._ours], [], [], 90)[0], f"gave up waiting for {text} after {self._unread}"
            self._unread += os.read(self._ours, 4096).decode()
        before, _, self._unread = self._unread.partition(text)
        return before

    def enter(self, line):
        os.write(self._ours, f"{line}\n".encode())

    def close(self):
        os.close(self._ours)
        os.close(self.theirs)


def test_breakpoint_gives_pdb_on_the_terminal_of_dev(world):
    command, environment = ["durable", "dev", "--app", APP], world.environment | TIMEOUTS
    with closing(Terminal()) as terminal, ExitStack() as stack:
        dev = stack.enter_context(subprocess.Popen(command, cwd=world.folder, env=environment, stdin=terminal.theirs))
        stack.callback(dev.terminate)
        start(world)
        for (function, number), leave in zip(STOPS, ["continue", "quit", "continue"], strict=True):
            assert f"){function}()" in terminal.read_until("(Pdb) ")
            outlast_the_timeouts()
            terminal.enter("p number, open(__file__).close()")
            assert f"({number}, None)" in terminal.read_until("(Pdb) ")
            terminal.enter(leave)
        assert assert_completes_with_nothing_repeated(world) == ""


def test_breakpoint_is_skipped_outside_dev(world):
    with world.serving(APP):
        start(world)
        lines = assert_completes_with_nothing_repeated(world).splitlines()
    assert ["is skipped: it stops only in a run under durable dev" in it for it in lines] == [True] * 3


class Session:
    """An editor's side of the Debug Adapter Protocol. Like an editor, it attaches to each subprocess it is told of."""

    def __init__(self, port, stops, request, arguments, lines):
        self._socket, self._stops, self._lines = socket.create_connection(("127.0.0.1", port)), stops, lines
        self._answers, self._is_initialized = SimpleQueue(), threading.Event()
        threading.Thread(target=self._read, daemon=True).start()
        self.ask("initialize", adapterID="debugpy", pathFormat="path", linesStartAt1=True)
        self._send(request, arguments)
        assert self._is_initialized.wait(90)
        self.ask("setBreakpoints", source={"path": observed.__file__}, breakpoints=[{"line": it} for it in lines])
        self.ask("configurationDone")

    def ask(self, command, **arguments):
        self._send(command, arguments)
        while (answer := self._answers.get(timeout=90))["command"] != command:
            pass
        assert answer["success"], answer
        return answer.get("body")

    def _send(self, command, arguments):
        body = json.dumps({"seq": 1, "type": "request", "command": command, "arguments": arguments}).encode()
        self._socket.sendall(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def _read(self):
        with self._socket, self._socket.makefile("rb") as reader:
            while header := reader.readline():
                reader.readline()
                match json.loads(reader.read(int(header.split()[1]))):
                    case {"type": "response"} as answer:
                        self._answers.put(answer)
                    case {"event": "initialized"}:
                        self._is_initialized.set()
                    case {"event": "stopped", "body": {"threadId": thread}}:
                        self._stops.put((self, thread))
                    case {"event": "debugpyAttach", "body": child}:
                        Session(child["connect"]["port"], self._stops, "attach", child, self._lines)
                    case {"event": "output", "body": {"output": text}}:
                        print(text, end="")


def test_an_editor_that_launches_the_app_debugs_its_interpreters(world):
    port, stops, source = free_port(), SimpleQueue(), Path(observed.__file__).read_text().splitlines()
    last_line = source.index("    return await cx.call(stops_the_loop, number)") + 1
    command = [sys.executable, "-m", "debugpy.adapter", "--host=127.0.0.1", f"--port={port}"]
    with subprocess.Popen(command, env=world.environment | TIMEOUTS) as adapter, ExitStack() as stack:
        stack.callback(adapter.terminate)
        until("the adapter listens", lambda: f":{port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text())
        launch = {"program": observed.__file__, "cwd": str(world.folder), "console": "internalConsole"}
        editor = Session(port, stops, "launch", launch | {"python": sys.executable}, [last_line])
        stack.callback(editor.ask, "disconnect", terminateDebuggee=True)
        start(world)
        for place, (function, number) in enumerate([*STOPS[:2], ("debugged", "11"), STOPS[2]]):
            session, thread = stops.get(timeout=90)
            [frame, *_] = session.ask("stackTrace", threadId=thread)["stackFrames"]
            if place < 2:
                outlast_the_timeouts()
            seen = session.ask("evaluate", expression="open(__file__).close() or number", frameId=frame["id"])
            assert (frame["name"], seen["result"]) == (function, number)
            session.ask("continue", threadId=thread)
        assert assert_completes_with_nothing_repeated(world) == ""
