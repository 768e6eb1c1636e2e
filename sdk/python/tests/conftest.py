import os
import re
import socket
import sqlite3
import subprocess
import time
import uuid
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pymysql
import pytest

REPOSITORY = Path(__file__).parents[3]


def until(what, probe):
    deadline = time.monotonic() + 90
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPOSITORY / page).read_text(), re.DOTALL)


def connect(url, **options):
    if "://" not in url:
        return sqlite3.connect(url, timeout=60, **({"isolation_level": None} if options else {}))
    if url.startswith("postgres"):
        return psycopg.connect(url, **options)
    it = urlsplit(url)
    login = {"host": it.hostname, "port": it.port, "user": it.username, "password": it.password}
    return pymysql.connect(**login, database=it.path[1:], **options)


class World:
    """A folder, a database, and the product's commands on them."""

    def __init__(self, folder, kind):
        self.folder, self.kind, self.url = folder, kind, str(folder / "durable.db")
        if kind != "sqlite":
            server = os.environ.get(f"DURABLE_TEST_{kind.upper()}") or pytest.skip("needs a server: use tests/run")
            name = f"test_{uuid.uuid4().hex}"
            with closing(connect(server, autocommit=True)) as admin:
                admin.cursor().execute(f"CREATE DATABASE {name}")
            self.url = urlsplit(server)._replace(path=f"/{name}").geturl()
        self.api = f"127.0.0.1:{free_port()}"
        self.environment = {name: it for name, it in os.environ.items() if not name.startswith("DURABLE_")}
        self.environment |= {"DURABLE_DATABASE_URL": self.url, "DURABLE_URL": self.api, "DURABLE_UI": self.api}

    def run(self, *command, code=0):
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr * bool(code)

    def sql(self, statement):
        with closing(connect(self.url, autocommit=True)) as connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return (
                [it.decode() if isinstance(it, bytes) else it for it, *_ in cursor.fetchall()]
                if cursor.description
                else None
            )

    @contextmanager
    def serving(self, app, *options, program=("durable-supervisor", "--activity=1")):
        with open(self.folder / "log", "w+") as log:
            command = [*program, "--app", app, *options]
            supervisor = subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)
            try:
                until("it serves", lambda: "serving" in (self.folder / "log").read_text() or supervisor.poll())
                assert supervisor.poll() is None
                yield
            finally:
                supervisor.terminate()
                supervisor.wait()
                print((self.folder / "log").read_text())


@pytest.fixture
def world(tmp_path):
    return World(tmp_path, "sqlite")


@pytest.fixture(params=["sqlite", "postgres", "mysql", "mariadb"])
def each_world(request, tmp_path):
    return World(tmp_path, request.param)
