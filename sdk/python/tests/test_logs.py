"""What a run's code prints or logs, as `durable logs` shows it."""

import json

import observed
import pytest
from conftest import until

APP = f"python {observed.__file__}"


def logs(world, run_id):
    lines = map(json.loads, world.run("durable", "logs", run_id, "--json").splitlines())
    return [(it["step"], it["attempt"], it["text"]) for it in lines]


@pytest.mark.parametrize("handlers", ["console", "file", "file console"])
def test_each_line_is_kept_once_with_its_step_and_attempt(world, handlers):
    world.environment["HANDLERS"] = handlers
    with world.serving(APP):
        world.run("durable", "start", "talk", "--id=talk")
        until("its steps have run", lambda: (2, 1, "INFO from to_thread") in logs(world, "talk"))
    with world.serving(APP):
        world.run("durable", "signal", "talk", "go")
        world.run("durable", "result", "talk", "--timeout=60s")
    traceback = ("  ", "Traceback", "Exception in thread")
    assert [it for it in logs(world, "talk") if not it[2].startswith(traceback)] == [
        (0, None, "before"),
        (0, None, "INFO logged in a workflow"),
        (1, 1, "no end of line"),
        (1, 2, "to stderr"),
        (1, 2, "INFO logged in an activity"),
        (1, 2, "INFO from a thread"),
        (1, 2, "ZeroDivisionError: division by zero"),
        (1, 2, "from a pool"),
        (1, 2, "ERROR with a traceback"),
        (1, 2, "KeyError: 'logged'"),
        (1, 2, "ValueError: printed"),
        (2, 1, "INFO from a task"),
        (2, 1, "INFO from to_thread"),
        (0, None, "after"),
    ]
    assert (1, 2, '    raise KeyError("logged")') in logs(world, "talk")
    if "file" in handlers:
        assert (world.folder / "app.log").read_text().count("INFO logged in an activity\n") == 1


def test_djangos_logging_is_kept_as_its_settings_filter_it(world):
    settings = """
INSTALLED_APPS = ["shop", "durable_worker.django"]
SECRET_KEY = "test"
LOGGING = {
    "version": 1,
    "formatters": {"named": {"format": "%(name)s: %(message)s"}},
    "filters": {"public": {"()": "django.utils.log.CallbackFilter", "callback": lambda it: "card" not in it.msg}},
    "handlers": {
        "file": {"class": "logging.FileHandler", "filename": "app.log", "formatter": "named", "filters": ["public"]}
    },
    "root": {"handlers": ["file"], "level": "INFO"},
}
"""
    jobs = """
import logging
from asgiref.sync import sync_to_async
from durable_worker.django import app

@app.activity
async def job(attempt) -> None:
    logging.getLogger(__name__).info("the card is 4242")
    await sync_to_async(logging.getLogger(__name__).info)("charged")
    logging.getLogger("django.db").warning("slow")
"""
    (world.folder / "shop").mkdir()
    (world.folder / "shop/jobs.py").write_text(jobs)
    (world.folder / "settings.py").write_text(settings)
    with world.serving("python -m django durable_serve --settings=settings"):
        world.run("durable", "start", "job", "--id=job", "--wait")
    assert [text for *_, text in logs(world, "job")] == ["shop.jobs: charged", "django.db: slow"]
