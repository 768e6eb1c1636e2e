"""pydantic-ai's own suite for engines, on a real worker and a real journal.

The suite builds each agent in its own process, and watches it there. So both interpreters run on threads of that
process, and the worker's app is only a relay to them. Interpreters change their process, so it is a second pytest.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest
from conftest import until
from pydantic_ai.durable_exec.conformance import DurableEngineSuite, EngineRun

from durable_worker import App, Query, _ambient
from durable_worker._activities import Activities
from durable_worker._channel import Channel
from durable_worker._workflows import Workflows
from durable_worker.pydantic_ai import Durability

RELAY = """
import os, socket, sys, threading
engine, host = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
engine.connect(os.environ["DURABLE_SOCKET"].replace("@", "\\0", 1))
host.connect(os.environ["DURABLE_INTERPRETER"])
def pass_on(source, sink):
    while data := source.recv(65536):
        sink.sendall(data)
    os._exit(0)
threading.Thread(target=pass_on, args=[host, engine]).start()
pass_on(engine, host)
"""
OUTPUT = Query("output", None, str)


def test_pydantic_ais_suite_passes():
    # pytest collects the class only under this option.
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-o", "python_classes=Suite*", __file__]
    environment = os.environ | {"PYDANTIC_AI_REQUIRE_CONFORMANCE_EXTRAS": "1"}
    done = subprocess.run(
        [*command, "-k", "SuiteOnThreads"], env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout + done.stderr


class Engine:
    name = "durable-worker"

    def __init__(self, world):
        self.world, self.app = world, App()
        (world.folder / "relay.py").write_text(RELAY)
        world.run("durable", "setup")

    def durability(self):
        return Durability(self.app)

    async def run(self, agent, prompt):
        @self.app.workflow
        async def talk(cx) -> str:
            output = (await agent.run(prompt)).output
            cx.on_query(OUTPUT, lambda _: output)
            return output

        self.prefix = f"{agent.name}."
        return self.ask("start", "talk", "--id=run", "--wait")

    async def recover(self, run, *, after=None):
        if after is None:
            # A new worker has to replay the whole journal to answer.
            return self.ask("query", "run", "output")
        self.world.run("durable", "retry", "run", f"--from-step={list(self.steps('Completed'))[after]}")
        return self.ask("result", "run")

    def ask(self, *command):
        with self.worker():
            output = json.loads(self.world.run("timeout", "120", "durable", *command))
        return EngineRun(
            "run", output, list(self.steps("Completed").values()), failed=list(self.steps("Failed").values())
        )

    def steps(self, outcome):
        events = json.loads(self.world.run("durable", "show", "run", "--json"))["events"]
        ended = {it["step"] for it in events if it["type"] == f"Activity{outcome}"}
        scheduled = (it for it in events if it["type"] == "ActivityScheduled" and it["step"] in ended)
        return {it["step"]: it["name"].removeprefix(self.prefix) for it in scheduled}

    @contextmanager
    def worker(self):
        hello, app = self.app._hello(), self.app

        def workflows(channel):
            interpreter = Workflows(channel, app._workflows, app._activities)
            channel.greet(hello)
            try:
                interpreter.serve()
            finally:
                interpreter.discard_all()

        def activities(channel):
            Activities(channel, app._activities, []).serve([], hello)

        def host(listener, interpret):
            with listener, listener.accept()[0] as connection, suppress(EOFError, ConnectionError):
                interpret(Channel(connection))

        threads = []
        for interpret in (workflows, activities):
            (path := self.world.folder / interpret.__name__).unlink(missing_ok=True)
            listener = socket.create_server(path.name, family=socket.AF_UNIX)
            threads.append(threading.Thread(target=host, args=[listener, interpret], daemon=True))
            threads[-1].start()
        # An eager pass would run a second copy of the agent, and the suite would count what both observe.
        command = ["durable", "worker", "--app", "python -S relay.py", "--strict-roles", "--hang-timeout=120s"]
        with subprocess.Popen(command, env=self.world.environment) as worker:
            try:
                yield
            finally:
                worker.terminate()
        until("the interpreters have ended", lambda: not any(it.is_alive() for it in threads))


class SuiteOnThreads(DurableEngineSuite):
    """It declares no cell, so every one has to be fully supported."""

    @pytest.fixture
    def anyio_backend(self):
        return "asyncio"

    @pytest.fixture
    def engine(self, world, monkeypatch):
        # A socket's path has to be short.
        monkeypatch.chdir(world.folder)
        with _ambient.wall_clock():
            yield Engine(world)
