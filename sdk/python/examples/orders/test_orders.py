"""Runs the shop as real processes, on SQLite and, if DURABLE_TEST_POSTGRES is set, on PostgreSQL."""

import json
import os
import socket
import sqlite3
import subprocess
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest

HERE = Path(__file__).parent
DEADLINE = 120
# PGAPPNAME tells the interpreters' connections from the others. The timeout allows for a slow machine.
APP = ["--app=env PGAPPNAME=interpreter python manage.py durable_serve", "--hang-timeout=60s"]


def wait_until(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + DEADLINE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)


class Shop:
    def __init__(self, database: str, http: httpx.Client) -> None:
        self.database = database
        self.http = http
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("DURABLE_")}
        self.env |= {"DATABASE_URL": database, "DURABLE_DATABASE_URL": database, "PYTHONDONTWRITEBYTECODE": "1"}

    def run(self, *command: str) -> str:
        return subprocess.check_output(command, cwd=HERE, env=self.env, text=True, timeout=DEADLINE)

    @contextmanager
    def running(self, *command: str) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen(command, cwd=HERE, env=self.env) as process:
            try:
                yield process
            finally:
                process.terminate()

    def sql(self, statement: str) -> list[tuple[Any, ...]]:
        db: sqlite3.Connection | psycopg.Connection
        if self.database.startswith("postgres"):
            db = psycopg.connect(self.database, autocommit=True)
        else:
            db = sqlite3.connect(self.database, timeout=DEADLINE, isolation_level=None)
        with closing(db):
            cursor = db.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def order(self, card: str) -> int:
        response = self.http.post("/orders", data={"item": "teapot", "card": card})
        return int(response.raise_for_status().json()["id"])

    def wait_for_inbox(self) -> None:
        wait_until("the inbox is drained", lambda: not self.sql("SELECT id FROM durable_inbox"))

    def outcome(self, order: int) -> str:
        """Waits for the order's run to complete, and gives the status that it left on the order."""
        self.wait_for_inbox()
        self.run("durable", "result", f"order-{order}")
        return str(self.http.get(f"/orders/{order}").raise_for_status().json()["status"])

    def runs(self) -> set[str]:
        return {json.loads(line)["id"] for line in self.run("durable", "list", "--json").splitlines()}

    def stock(self) -> int:
        return int(self.http.get("/items/teapot").raise_for_status().json()["stock"])

    def charges(self) -> list[int]:
        return [cents for (cents,) in self.sql("SELECT cents FROM shop_charge WHERE NOT refunded")]


@pytest.fixture(scope="module", params=["postgres", "sqlite"])
def database(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    if request.param == "sqlite":
        yield str(tmp_path_factory.mktemp("orders") / "shop.db")
        return
    url = os.environ.get("DURABLE_TEST_POSTGRES")
    if not url:
        pytest.skip("DURABLE_TEST_POSTGRES is not set")
    name = f"orders_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield urlsplit(url)._replace(path=f"/{name}").geturl()
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="module")
def shop(database: str) -> Iterator[Shop]:
    """Django's server, with no workers yet."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with httpx.Client(base_url=f"http://{address}", timeout=DEADLINE, trust_env=False) as http:
        shop = Shop(database, http)
        shop.run("durable", "setup")
        shop.run("python", "manage.py", "migrate", "--run-syncdb")
        shop.sql("INSERT INTO shop_item (name, cents, stock) VALUES ('teapot', 4900, 3)")
        with shop.running("python", "manage.py", "runserver", "--noreload", address) as server:

            def answers() -> bool:
                assert server.poll() is None, "Django's server has exited"
                try:
                    return shop.stock() == 3
                except httpx.ConnectError:
                    return False

            wait_until("Django answers", answers)
            yield shop


@pytest.fixture(autouse=True)
def three_teapots_and_no_charges(shop: Shop) -> None:
    shop.sql("UPDATE shop_item SET stock = 3")
    shop.sql("DELETE FROM shop_charge")


def test_stock_is_taken_once_when_workers_are_killed(shop: Shop) -> None:
    order = shop.order("good")
    chaos = ["--chaos-at=before-commit", "--same-results", "--stop-when-done", "--report=json"]
    report = json.loads(shop.run("durable-supervisor", "--activity=1", *APP, *chaos))
    assert set(report["repeated"]) == {"reserve", "charge", "mark"}
    assert (shop.outcome(order), shop.stock(), shop.charges()) == ("paid", 2, [4900])


@pytest.fixture(scope="class")
def workers(shop: Shop) -> Iterator[None]:
    with shop.running("durable-supervisor", "--activity=1", *APP):
        yield


@pytest.mark.usefixtures("workers")
class TestWithWorkers:
    def test_an_order_completes(self, shop: Shop) -> None:
        assert shop.outcome(shop.order("good")) == "paid"
        assert (shop.stock(), shop.charges()) == (2, [4900])

    def test_a_rolled_back_request_starts_nothing(self, shop: Shop) -> None:
        before = shop.runs()
        assert shop.http.post("/orders", data={"item": "teapot"}).status_code == 400
        # Once a later order is done, a start that had been committed would show.
        order = shop.order("good")
        assert shop.outcome(order) == "paid"
        assert shop.runs() == before | {f"order-{order}"}
        assert shop.sql("SELECT id FROM shop_order WHERE card = ''") == []

    def test_a_decline_gives_the_stock_back(self, shop: Shop) -> None:
        assert shop.outcome(shop.order("declined")) == "declined"
        assert (shop.stock(), shop.charges()) == (3, [])

    def test_a_sold_out_order_gives_nothing_back(self, shop: Shop) -> None:
        shop.sql("UPDATE shop_item SET stock = 0")
        assert shop.outcome(shop.order("good")) == "sold-out"
        assert (shop.stock(), shop.charges()) == (0, [])

    @pytest.mark.parametrize("database", ["postgres"], indirect=True)
    def test_no_connection_is_left_to_go_stale(self, shop: Shop) -> None:
        assert shop.outcome(shop.order("good")) == "paid"
        theirs = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'interpreter'"
        wait_until("the connections are closed", lambda: not shop.sql(f"SELECT pid {theirs}"))
        order = shop.order("good")
        assert shop.outcome(order) == "paid"
        events = json.loads(shop.run("durable", "show", f"order-{order}", "--json"))["events"]
        assert [event["attempt"] for event in events if "attempt" in event] == [1, 1, 1]
