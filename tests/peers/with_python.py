"""This engine, with its Python SDK for the workflow, the steps and the client."""

import sys

from durable_worker import App, Attempt, Context

import harness

app = App()


@app.activity
def add_one(attempt: Attempt, number: int) -> int:
    return number + 1


@app.workflow
async def three(cx: Context, number: int) -> int:
    for _ in range(3):
        number = await cx.call(add_one, number)
    return number


class Python(harness.Driver):
    callers = 16

    def prepare(self):
        from durable_worker import Client

        self.client = Client(self.spawn_fleet(f"{sys.executable} -B {__file__} worker -"))

    def start(self, number):
        return self.client.start(three, number)

    def result(self, run):
        return run.result()


if __name__ == "__main__":
    harness.main(Python, lambda _: app.main())
