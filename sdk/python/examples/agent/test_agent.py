import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from agent import answer

from durable_worker import Client

HERE = Path(__file__).parent
DEADLINE = 60


def until(condition):
    deadline = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(DEADLINE)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@dataclass
class Site:
    folder: Path
    web: httpx.Client
    client: Client

    def ask(self, text, tenant):
        started = self.web.post("/runs", json={"tenant": tenant, "text": text}).raise_for_status().json()
        return self.client.run(started["id"], answer)

    def ledger(self):
        # What follows the last line's end is still being written.
        return [json.loads(line) for line in (self.folder / "ledger.jsonl").read_text().split("\n")[:-1]]

    def spent(self, run, kind):
        return [line for line in self.ledger() if (line["run"], line["kind"]) == (run.id, kind)]

    @contextmanager
    def holding(self):
        (self.folder / "hold").touch()
        try:
            yield
        finally:
            (self.folder / "hold").unlink()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    (folder / "ledger.jsonl").touch()
    env = {name: value for name, value in os.environ.items() if not name.startswith("DURABLE_")}
    env |= {"PYTHONPATH": os.pathsep.join([str(HERE), *sys.path]), "PYTHONDONTWRITEBYTECODE": "1"}
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        port = free_port()
        env["DURABLE_URL"] = url = f"http://127.0.0.1:{port}"
        workers = ["durable-supervisor", "--app", "python -m agent", f"--ui={port}", f"--hang-timeout={DEADLINE}s"]
        supervisor = stack.enter_context(running([*workers, "--grace=1s"], cwd=folder, env=env))
        uvicorn = ["python", "-m", "uvicorn", "web:api", f"--fd={listener.fileno()}"]
        stack.enter_context(running(uvicorn, cwd=folder, env=env, pass_fds=[listener.fileno()]))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        listener.close()

        def healthy():
            assert supervisor.poll() is None, "the supervisor has exited"
            return subprocess.call(["durable", "health"], cwd=folder, env=env) == 0

        until(lambda: healthy() and answers(f"{url}/api/status"))
        web = stack.enter_context(httpx.Client(base_url=address, timeout=DEADLINE, trust_env=False))
        yield Site(folder, web, stack.enter_context(Client(url)))


def test_a_tenant_at_its_limit_holds_up_nobody_else(site):
    with site.holding():
        runs = [site.ask("search:hold search:hold search:hold", tenant="busy") for _ in range(2)]

        def begun():
            return sum(len(site.spent(run, "search")) for run in runs)

        until(lambda: begun() >= 2)
        assert site.ask("search:cats", tenant="quiet").result(DEADLINE) == "Done: found cats"
        assert begun() == 2
    assert [run.result(DEADLINE) for run in runs] == ["Done: found hold, found hold, found hold"] * 2
    assert begun() == 6


@pytest.fixture
def page(site, tmp_path):
    """Opens the page, and gives a function that evaluates JavaScript in it."""
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
        *("--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path}", "--remote-debugging-pipe"),
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    ours, theirs = socket.socketpair()
    ours.settimeout(DEADLINE)
    # Chromium takes DevTools commands on descriptor 3 and answers on 4, with a zero byte after each message.
    command = ["sh", "-c", 'exec chromium "$@" 3<&0 4<&0 </dev/null', "sh", *flags, "about:blank"]
    with ours, theirs, running(command, stdin=theirs):
        theirs.close()

        def send(method, params, **session):
            ours.sendall(json.dumps({"id": 1, "method": method, "params": params, **session}).encode() + b"\0")
            while True:
                message = b""
                while (byte := ours.recv(1)) != b"\0":
                    assert byte, "Chromium has exited"
                    message += byte
                if "id" in (reply := json.loads(message)):
                    return reply.get("result", {})

        def evaluate(expression):
            return send("Runtime.evaluate", {"expression": expression}, **session).get("result", {}).get("value")

        target = send("Target.createTarget", {"url": str(site.web.base_url)})
        session = send("Target.attachToTarget", {**target, "flatten": True})
        until(lambda: evaluate("!!document.forms[0]?.onsubmit"))
        yield evaluate


def test_the_page_shows_each_token_once_and_as_text_in_chromium(site, page):
    with site.holding():
        page("question.value = '<b>one</b> hold email:ann'; ask.click()")
        until(lambda: page("turns.textContent") == "<b>one</b> ")
        os.kill(site.ledger()[-1]["pid"], signal.SIGKILL)
    assert until(lambda: page("approvals.textContent")).startswith('email {"word":"ann"}?')
    assert not any(line["kind"] == "email" for line in site.ledger())
    page("approvals.querySelector('button').click()")
    until(lambda: page("document.getElementById('status').textContent") == "completed")
    assert page("turns.textContent") == "<b>one</b> hold Done: emailed ann "
    assert page("approvals.textContent") == ""

    with site.holding():
        page("question.value = 'and hold on'; ask.click()")
        until(lambda: page("turns.textContent") == "and ")
        page("cancel.click()")
        until(lambda: page("document.getElementById('status').textContent") == "cancelled")
    spent = site.ledger()
    # In the time that another run takes over ten tokens, this one would have gone on.
    site.ask("tick " * 10, tenant="acme").result(DEADLINE)
    assert [line["text"] for line in site.ledger()[len(spent) :]] == ["tick"] * 10
    assert spent[-1]["text"] != "on"
