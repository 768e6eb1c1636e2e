"""DBOS Transact, on PostgreSQL or SQLite: a client enqueues, and a worker process runs the queue."""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from dbos import DBOS, DBOSClient

import harness


def worker(url):
    config = {"name": "bench", "system_database_url": url, "application_version": "1"}
    DBOS(config={**config, "log_level": "WARNING", "enable_otlp": False})

    @DBOS.step()
    def add_one(number):
        return number + 1

    @DBOS.workflow(name="three")
    def three(number):
        return add_one(add_one(add_one(number)))

    DBOS.launch()
    DBOS.register_queue("q", polling_interval_sec=0.01)
    harness.say_ready()
    threading.Event().wait()


class Dbos(harness.Driver):
    def prepare(self):
        if self.url:
            self.url, self.callers = self.url.replace("postgres://", "postgresql://"), 4
        else:
            self.url = f"sqlite:///{Path('dbos.db').resolve()}"
            with closing(sqlite3.connect("dbos.db")) as database:
                database.execute("PRAGMA journal_mode = WAL")
        self.spawn_worker()
        self.client = DBOSClient(system_database_url=self.url)

    def start(self, number):
        return self.client.enqueue({"workflow_name": "three", "queue_name": "q"}, number)

    def result(self, handle):
        return handle.get_result(polling_interval_sec=0.005)


if __name__ == "__main__":
    harness.main(Dbos, worker)
