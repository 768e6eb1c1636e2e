"""What only real interpreters and a real journal show."""

import json

import pytest
from conftest import until

APP = """
import contextvars, decimal, random, sqlite3, sys, threading, time, uuid
from dataclasses import dataclass
from datetime import datetime
from durable_worker import App, Attempt, Context, Query, Signal

app, GO = App(), Signal("go", None)
late, local, variable = {}, threading.local(), contextvars.ContextVar("variable", default=None)
region = contextvars.ContextVar("region", default=None)
region.set("eu")
decimal.getcontext().rounding = decimal.ROUND_HALF_UP

def price():
    seen = [region.get(), str(round(decimal.Decimal("2.665"), 2))]
    region.set("us")
    decimal.getcontext().rounding = decimal.ROUND_DOWN
    return seen

@app.activity
def on_thread(attempt):
    return price()

@app.activity
async def on_loop(attempt):
    return price()

@app.workflow
async def pricing(cx):
    return [price(), *[await cx.call(it) for it in [on_thread, on_loop] * 2]]

@dataclass
class Add:
    cents: int  # a field

@dataclass
class Job:
    name: str  # a field

@app.activity
def echo(attempt, value):
    return value

@app.activity(attempts=100, backoff=3600)
def wait(attempt: Attempt, job: Job):
    raise OSError("not yet")

@app.activity
def leak(attempt, is_late):
    global local
    local = late.setdefault("local", threading.local()) if is_late else local
    seen = [getattr(local, "tenant", None), variable.get()]
    local.tenant = "acme"
    variable.set("acme")
    return seen

@app.activity(attempts=1)
def book(attempt):
    db = sqlite3.connect("durable.db")
    try:
        return attempt.once(db, int, lambda: 1)
    finally:
        db.close()

@app.workflow
async def sampling(cx):
    seen = [datetime.now(), time.monotonic(), random.random(), uuid.uuid4(), "pytest" in sys.modules]
    kept = await cx.call(echo, seen)
    await cx.receive(GO)
    return [kept == seen, seen[-1]]

@app.workflow
async def summing(cx):
    got = []
    cx.on_signal(Signal("add", Add), lambda it: got.append(it.cents))
    cx.on_query(Query("total", None, int), lambda _: sum(got))
    await cx.receive(GO)
    return sum(got)

@app.workflow
async def waiting(cx):
    await cx.call(wait, Job(*"a" * len(Job.__annotations__)))

@app.workflow
async def leaking(cx):
    return [await cx.call(leak, is_late) for is_late in [False] * 5 + [True] * 5]

@app.workflow
async def booking(cx):
    await cx.call(book)

app.main()
"""


DJANGO_APP = """
import django
from django.conf import settings
database = {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.db", "CONN_MAX_AGE": 60}
settings.configure(DATABASES={"default": database})
django.setup()
from django.db import connection
from django.utils import timezone, translation
from durable_worker.django import app

def activate():
    seen = [timezone.get_current_timezone_name(), translation.get_language()]
    timezone.activate("Asia/Tokyo")
    translation.activate("ja")
    return seen

@app.activity(attempts=1)
def leak(attempt):
    connection.cursor().execute("CREATE TEMP TABLE tenant (id)")
    return activate()

@app.workflow
async def leaking(cx):
    return [activate(), await cx.call(leak), await cx.call(leak)]

@app.activity(backoff=3600)
def book(attempt):
    attempt.transact(connection, None, connection.commit)

@app.workflow
async def booking(cx):
    await cx.call(book)

app.main()
"""


@pytest.fixture
def fleet(world):
    (world.folder / "app.py").write_text(APP)
    return world


def show(world, run):
    return json.loads(world.run("durable", "show", run, "--json"))


def test_no_state_passes_between_attempts(fleet):
    with fleet.serving("python app.py"):
        assert json.loads(fleet.run("durable", "start", "leaking", "--wait", "--timeout=60s")) == [[None, None]] * 10


def test_djangos_zone_language_and_connection_are_not_handed_on(world):
    (world.folder / "app.py").write_text(DJANGO_APP)
    with world.serving("python app.py"):
        for _ in range(2):
            assert (
                json.loads(world.run("durable", "start", "leaking", "--wait", "--timeout=60s"))
                == [["America/Chicago", "en-us"]] * 3
            )


def test_each_attempt_begins_with_the_context_variables_of_the_import(fleet):
    with fleet.serving("python app.py"):
        assert json.loads(fleet.run("durable", "start", "pricing", "--wait", "--timeout=60s")) == [["eu", "2.67"]] * 5


def test_a_commit_inside_djangos_work_stalls_the_run_at_once(world):
    (world.folder / "app.py").write_text(DJANGO_APP.replace("shop.db", "durable.db"))
    with world.serving("python app.py"):
        world.run("durable", "start", "booking", "--id=a")
        until("it has failed", lambda: "inside the work" in (it := str(show(world, "a"))) or "forbidden" in it)
        assert show(world, "a")["status"] == "stalled"


def test_a_step_whose_once_was_not_committed_fails(fleet):
    with fleet.serving("python app.py"):
        assert "was not committed" in fleet.run("durable", "start", "booking", "--wait", "--timeout=60s", code=1)


def test_another_process_replays_the_clock_and_randomness(fleet):
    with fleet.serving("python app.py"):
        fleet.run("durable", "start", "sampling", "--id=a")
        until("it waits", lambda: [it["type"] for it in show(fleet, "a")["waiting_on"]] == ["signal"])
    with fleet.serving("python app.py"):
        fleet.run("durable", "signal", "a", "go")
        assert json.loads(fleet.run("durable", "result", "a", "--timeout=60s")) == [True, False]


def test_a_signal_that_was_taken_or_rejected_stays_so_under_another_type(fleet):
    with fleet.serving("python app.py"):
        fleet.run("durable", "start", "summing", "--id=taken")
        fleet.run("durable", "start", "summing", "--id=rejected")
        fleet.run("durable", "signal", "rejected", "add", '{"pence": 5}')
        fleet.run("durable", "signal", "taken", "add", '{"cents": 700}')
        until("it is rejected", lambda: "was rejected" in (fleet.folder / "log").read_text())
        until("it is taken", lambda: fleet.run("durable", "query", "taken", "total") == "700\n")
    (fleet.folder / "app.py").write_text(APP.replace("cents: int  #", "pence: int; cents = 5  #"))
    with fleet.serving("python app.py"):
        for run in ("taken", "rejected"):
            fleet.run("durable", "signal", run, "go")
        until("it has stopped", lambda: show(fleet, "taken")["status"] != "running")
        assert (show(fleet, "taken")["status"], fleet.run("durable", "result", "rejected")) == ("stalled", "0\n")


def test_the_check_names_a_queued_step_whose_input_no_longer_fits(fleet):
    with fleet.serving("python app.py"):
        fleet.run("durable", "start", "waiting", "--id=a")
        until("it is queued", lambda: show(fleet, "a")["waiting_on"])
    fleet.run("durable", "replay", "--app=python app.py")
    (fleet.folder / "app.py").write_text(APP.replace("name: str  #", "name: str; owner: str  #"))
    assert "owner" in fleet.run("durable", "replay", "--app=python app.py", code=1)


def test_the_build_changes_with_an_installed_package(fleet):
    def packages():
        program = "import durable_worker as it; app = it.App(); app.activity(lambda attempt: 1); print(app._hello())"
        return fleet.run("python", "-c", program).rpartition("'packages'")[2]

    before = packages()
    assert packages() == before
    (fleet.folder / "requests-2.0.dist-info").mkdir()
    assert packages() != before
