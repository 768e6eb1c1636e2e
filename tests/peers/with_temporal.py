"""Temporal: its development server on SQLite, and the Python SDK. The steps are local activities, its quickest."""

import asyncio
import threading
import uuid
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.service import RPCError
from temporalio.worker import PollerBehaviorSimpleMaximum, UnsandboxedWorkflowRunner, Worker

import harness

PORT = 7233
SERVER = [
    *["server", "start-dev", "--headless", "--ip=127.0.0.1", f"--port={PORT}", "--db-filename=temporal.db"],
    "--sqlite-pragma=journal_mode=WAL",
    "--sqlite-pragma=synchronous=FULL",
    "--dynamic-config-value=frontend.enableServerVersionCheck=false",
    "--dynamic-config-value=matching.numTaskqueueReadPartitions=1",
    "--dynamic-config-value=matching.numTaskqueueWritePartitions=1",
    "--dynamic-config-value=history.transferProcessorMaxPollRPS=1000",
]


@activity.defn
async def add_one(number: int) -> int:
    return number + 1


@workflow.defn
class Three:
    @workflow.run
    async def run(self, number: int) -> int:
        for _ in range(3):
            number = await workflow.execute_local_activity(
                add_one, number, start_to_close_timeout=timedelta(minutes=10)
            )
        return number


async def serve(url):
    async with Worker(
        await Client.connect(url),
        task_queue="q",
        workflows=[Three],
        activities=[add_one],
        workflow_runner=UnsandboxedWorkflowRunner(),
        workflow_task_poller_behavior=PollerBehaviorSimpleMaximum(16),
        max_cached_workflows=4000,
    ):
        harness.say_ready()
        await asyncio.Event().wait()


class Temporal(harness.Driver):
    callers = 16
    isolated = True

    def prepare(self):
        self.url, self.loop = f"127.0.0.1:{PORT}", asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self.spawn(self.installed / "temporal/bin/temporal", *SERVER, TEMPORAL_VERSION_CHECK_DISABLED="1")
        harness.wait_for_port(PORT)
        self.client = harness.until("the server answers", self.connect, every=0.2)
        self.spawn_worker()

    def connect(self):
        try:
            client = self.wait(Client.connect(self.url))
            self.wait(client.count_workflows())
        except (RuntimeError, RPCError):
            return None
        return client

    def wait(self, call):
        return asyncio.run_coroutine_threadsafe(call, self.loop).result(harness.PATIENCE)

    def start(self, number):
        return self.wait(self.client.start_workflow(Three.run, number, id=uuid.uuid4().hex, task_queue="q"))

    def result(self, handle):
        return self.wait(handle.result())


if __name__ == "__main__":
    harness.main(Temporal, lambda url: asyncio.run(serve(url)))
