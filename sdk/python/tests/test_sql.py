"""`within` and `once`, with each kind of connection on each database."""

import json
from contextlib import closing
from urllib.parse import urlsplit

import pytest
import sqlalchemy
from conftest import connect, until
from sqlalchemy.orm import Session

from durable_worker import Failure, Signal, Workflow, within
from durable_worker.testing import TestAttempt

SCRIPT = Workflow("script", dict, object)
DRIVERS = {"postgres": "postgresql+psycopg", "mysql": "mysql+pymysql", "mariadb": "mariadb+pymysql"}


@pytest.fixture(params=["driver", "session"])
def connection(request, each_world):
    each_world.run("durable", "setup")
    if request.param == "driver":
        with closing(connect(each_world.url)) as it:
            yield it
    else:
        url, kind = each_world.url, each_world.kind
        url = (
            f"sqlite:///{url}" if kind == "sqlite" else urlsplit(url)._replace(scheme=DRIVERS[kind], query="").geturl()
        )
        with Session(sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)) as it:
            yield it


def test_a_start_is_part_of_the_transaction(each_world, connection):
    text = "'; DROP TABLE durable_runs; -- %s ? :p0 😀"
    within(connection).start(SCRIPT, {"echo": 1}, id="undone")
    connection.rollback()
    inbox = within(connection)
    inbox.start(SCRIPT, {"seq": [{"echo": text}, {"receive": None}]}, id="kept", labels={"who": text}, priority=1)
    inbox.signal("kept", Signal("a", int), 7, key="once", wait_for=60)
    inbox.cancel(inbox.start(SCRIPT, {"receive": None}, delay=0.001, deadline=3600))
    connection.commit()
    with each_world.serving(f"python {__file__.replace('test_sql', 'conformance')}"):
        ended = "SELECT status FROM durable_runs WHERE status <> 'running' ORDER BY status"
        until("both have ended", lambda: each_world.sql(ended) == ["cancelled", "completed"])
    kept = json.loads(each_world.run("durable", "show", "kept", "--json"))
    assert (kept["result"], kept["labels"], kept["priority"]) == ([text, 7], {"who": text}, 1)
    assert each_world.sql("SELECT COUNT(*) FROM durable_runs") + each_world.sql("SELECT id FROM durable_inbox") == [2]


def test_work_is_done_once_it_has_been_committed(connection):
    attempt, done = TestAttempt(), []

    def work():
        done.append(len(done))
        return done[-1]

    assert attempt.once(connection, int, work) == 0
    connection.rollback()
    assert attempt.next().once(connection, int, work) == 1
    connection.commit()
    assert (attempt.next().once(connection, int, work), attempt.once(connection, int, work, name="other")) == (1, 2)
    with pytest.raises(Failure, match="twice under the name"):
        attempt.once(connection, int, work)


def test_what_the_inbox_would_reject_is_refused_before_the_commit(world):
    with closing(connect(world.url)) as connection:
        for options in ({"id": ""}, {"id": "x" * 201}, {"priority": 9}, {"labels": {"a": "\n"}}):
            with pytest.raises(ValueError):
                within(connection).start(SCRIPT, {}, **options)
        with pytest.raises(Exception, match="Run durable setup"):
            within(connection).start(SCRIPT, {})


def test_once_refuses_a_connection_with_no_transaction(each_world):
    each_world.run("durable", "setup")
    with closing(connect(each_world.url, autocommit=True)) as connection:
        with pytest.raises(Failure, match="needs a transaction"):
            TestAttempt().once(connection, int, lambda: 1)
        connection.cursor().execute("BEGIN")
        assert TestAttempt().once(connection, int, lambda: 1) == 1
