"""Absurd: stored procedures in PostgreSQL, with its synchronous Python SDK."""

import subprocess
import threading

import absurd_sdk

import harness


def worker(url):
    app = absurd_sdk.Absurd(url, queue_name="q")

    @app.register_task("three")
    def three(number, context):
        for name in "abc":
            number = context.step(name, lambda number=number: number + 1)
        return number

    harness.say_ready()
    app.start_worker(poll_interval=0.01, batch_size=32)


class Client(threading.local):
    """A connection for each caller."""

    def __init__(self, url):
        self.app = absurd_sdk.Absurd(url, queue_name="q")


class Absurd(harness.Driver):
    callers = 4

    def prepare(self):
        init = [self.installed / "python/bin/absurdctl", "init", "-d", self.url]
        subprocess.run(init, check=True, stdout=subprocess.DEVNULL)
        self.client = Client(self.url)
        self.client.app.create_queue()
        for _ in range(4):
            self.spawn_worker()

    def start(self, number):
        return self.client.app.spawn("three", number, queue="q")["task_id"]

    def result(self, task):
        return harness.until("a task ends", lambda: self.client.app.fetch_task_result(task).result, every=0.002)


if __name__ == "__main__":
    harness.main(Absurd, worker)
