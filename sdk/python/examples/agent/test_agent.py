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
from agent import (
    APPROVAL_TIMEOUT,
    DECIDE,
    MAX_TURNS,
    Decision,
    NotPending,
    Question,
    TooManyTurns,
    Turn,
    agent,
    think,
    use_tool,
)
from model import ToolCall

from durable_worker import Client, Failure

HERE = Path(__file__).parent
DEADLINE = 60
SEARCH, EMAIL = ToolCall("search", "cats"), ToolCall("email", "ann")


# The workflow alone, with mocks and a clock that skips.


def start(durable, *calls, tool=lambda job: f"did {job.call.name}"):
    def model(messages):
        results = [message.text for message in messages if message.role == "tool"]
        return Turn(", ".join(results), [] if results else list(calls))

    run = durable(agent, Question("acme", "hello")).mock(think, model).mock(use_tool, tool)
    run.advance(0)
    return run


def test_only_a_risky_tool_waits_for_approval(durable):
    run = start(durable, EMAIL, SEARCH)
    assert [job.call for job in run.calls(use_tool)] == [SEARCH]
    run.update(DECIDE, Decision("0.0", approved=True))
    assert run.result() == "did email, did search"
    run.assert_replays()


def test_silence_is_a_refusal(durable):
    run = start(durable, EMAIL)
    assert (run.result(), run.elapsed) == ("email was not approved", APPROVAL_TIMEOUT)
    assert run.calls(use_tool) == []


def test_a_decision_counts_once_and_for_one_call(durable):
    run = start(durable, EMAIL, EMAIL)
    run.update(DECIDE, Decision("0.1", approved=False))
    with pytest.raises(NotPending):
        run.update(DECIDE, Decision("0.1", approved=True))
    run.update(DECIDE, Decision("0.0", approved=True))
    assert run.result() == "did email, email was not approved"


def test_the_model_hears_of_a_tool_that_fails(durable):
    def broken(job):
        raise ConnectionError

    assert start(durable, SEARCH, tool=broken).result() == "search failed: ConnectionError"


def test_a_model_that_never_answers_is_stopped(durable):
    run = durable(agent, Question("acme", "hello"))
    run.mock(think, lambda messages: Turn("", [SEARCH])).mock(use_tool, lambda job: "nothing")
    with pytest.raises(TooManyTurns):
        run.result()
    assert len(run.calls(think)) == MAX_TURNS


# The whole example, in real processes.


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

    def follow(self, text, tenant="acme"):
        started = self.web.post("/runs", json={"tenant": tenant, "text": text}).raise_for_status().json()
        return self.client.run(started["id"], agent), self.events(started["stream"])

    def ask(self, text, tenant="acme"):
        return self.follow(text, tenant)[0]

    def events(self, link):
        """Gives the name and the value of each server-sent event, as a browser would get them."""
        deadline = time.monotonic() + DEADLINE
        with self.web.stream("GET", link) as response:
            for line in response.raise_for_status().iter_lines():
                assert time.monotonic() < deadline, "the stream never ended"
                field, _, text = line.partition(": ")
                if field == "event":
                    name = text
                elif field == "data":
                    yield name, json.loads(text).get("value")

    def ledger(self):
        # What follows the last line's end is still being written.
        return [json.loads(line) for line in (self.folder / "ledger.jsonl").read_text().split("\n")[:-1]]

    def spent(self, run, kind):
        return [line for line in self.ledger() if (line["account"], line["kind"]) == (run.id, kind)]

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


def test_tokens_arrive_while_the_model_is_still_writing(site):
    with site.holding():
        _, events = site.follow("one two hold three")
        tokens = (value for name, value in events if name == "item")
        assert [next(tokens), next(tokens)] == ["one ", "two "]
    assert list(tokens) == ["hold ", "three "]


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


def test_an_email_is_sent_only_once_it_is_approved(site):
    run, events = site.follow("email:ann")
    assert ("progress", {"0.0": {"name": "email", "argument": "ann"}}) in events

    def approve(request):
        return site.web.post(f"/runs/{run.id}/decisions", json={"request": request, "approved": True}).status_code

    assert approve("0.7") == 409
    assert site.spent(run, "email") == []
    assert approve("0.0") == 204
    assert run.result(DEADLINE) == "Done: emailed ann"
    assert approve("0.0") == 409
    assert len(site.spent(run, "email")) == 1


def test_a_cancelled_run_spends_no_more(site):
    run = site.ask("and on " * 10_000)
    until(lambda: site.spent(run, "token"))
    site.web.post(f"/runs/{run.id}/cancel").raise_for_status()
    with pytest.raises(Failure) as ended:
        run.result(DEADLINE)
    assert ended.value.kind == "cancelled"
    spent = site.spent(run, "token")
    # In the time that another run takes over ten tokens, this one would have spent as many.
    site.ask("tick " * 10).result(DEADLINE)
    assert site.spent(run, "token") == spent


def test_a_run_survives_kill_9_of_its_interpreter(site):
    with site.holding():
        run, events = site.follow("one hold search:cats")
        assert ("item", "one ") in events
        os.kill(site.spent(run, "token")[0]["pid"], signal.SIGKILL)
        assert ("restart", None) in events
    assert "".join(value for name, value in events if name == "item") == "one hold Done: found cats "
    assert run.result(DEADLINE) == "Done: found cats"
    assert len(site.spent(run, "search")) == 1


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
    until(lambda: page("approvals.textContent"))
    page("approvals.querySelector('button').click()")
    until(lambda: page("document.getElementById('status').textContent") == "completed")
    assert page("turns.textContent") == "<b>one</b> hold Done: emailed ann "
