"""Both clients, against a real fleet."""

import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial

import pytest
from conftest import World, free_port, until

from durable_worker import (
    ApiError,
    ApiWarning,
    AsyncClient,
    Client,
    Failure,
    Query,
    Signal,
    UnknownRun,
    Update,
    Workflow,
)
from durable_worker.client import _calls

SCRIPT = Workflow("script", dict, object)
A, ADD, TOTAL = Signal("a", int), Update("add", int, int), Query("total", None, int)
TOKEN = "a-token-of-enough-length"


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("fleet"), "sqlite")
    (world.folder / "token").write_text(TOKEN)
    with world.serving(f"python {__file__.replace('test_client', 'conformance')}", "--token-file=token"):
        yield world


class Blocking:
    """Has the async client look like the other."""

    def __init__(self, target, runner):
        self._target, self._runner = target, runner

    def __getattr__(self, name):
        found = getattr(self._target, name)
        return (lambda *args, **options: self._settle(found(*args, **options))) if callable(found) else found

    def _settle(self, value):
        async def gather():
            return [it async for it in value]

        if inspect.iscoroutine(value) or inspect.isasyncgen(value):
            return self._settle(self._runner.run(value if inspect.iscoroutine(value) else gather()))
        if isinstance(value, list):
            return [self._settle(it) for it in value]
        return Blocking(value, self._runner) if type(value).__name__ == "AsyncRun" else value


@pytest.fixture(params=["sync", "async"])
def client(request, fleet, monkeypatch):
    monkeypatch.setenv("DURABLE_URL", fleet.api)
    monkeypatch.setenv("DURABLE_TOKEN", TOKEN)
    with asyncio.Runner() as runner:
        client = Client() if request.param == "sync" else Blocking(AsyncClient(), runner)
        yield client
        client.close()


def test_a_run_is_started_once_signalled_and_found(client, request):
    name = f"{request.node.name} /?#%é"
    run, again = (client.start(SCRIPT, {"receive": None}, id=name, labels={"test": name}) for _ in range(2))
    assert (run.is_new, again.is_new) == (True, False)
    with pytest.raises(TimeoutError):
        run.result(timeout=0.01)
    run.signal(A, 2**62 + 1)
    assert client.run(name).result() == 2**62 + 1
    assert [it["id"] for it in client.find(labels={"test": name}, status="completed")] == [name]
    with pytest.raises(ApiError) as refused:
        run.signal(A, 1)
    assert refused.value.code == "run_ended"
    assert client.signal_with_start(SCRIPT, {"receive": None}, A, 5, id=name, reuse_id=True).result() == 5


def test_a_handle_keeps_to_its_run_after_the_id_is_reused(client, request):
    first = client.start(SCRIPT, {"echo": "one"}, id=request.node.name)
    first.result()
    second = client.start(SCRIPT, {"receive": None}, id=first.id, reuse_id=True)
    assert (first.result(timeout=5), first.describe()["status"]) == ("one", "completed")
    with pytest.raises(ApiError):
        first.signal(A, 1)
    second.signal(A, 2)
    assert second.result() == 2


def test_a_start_whose_answer_is_lost_is_made_once_and_is_still_new(client, fleet, request, monkeypatch):
    def losing_the_first_answer(*arguments, **options):
        call = real(*arguments, **options)
        yield next(call)
        return (yield from real(*arguments, **options))

    real = _calls.request
    with monkeypatch.context() as patch:
        patch.setattr(_calls, "request", losing_the_first_answer)
        run = client.start(SCRIPT, {"receive": None}, id=request.node.name, reuse_id=True, trace="req-7")
    assert (run.is_new, fleet.sql(f"SELECT trace FROM durable_runs WHERE id = '{run.id}'")) == (True, ["req-7"])


@pytest.mark.parametrize("kind", ["threads", "tasks"])
def test_concurrent_calls_share_requests_and_each_has_its_own_outcome(kind, fleet, monkeypatch):
    def counted(target, texts):
        answers = yield from real(target, texts)
        shared.extend([target] * sum(it is not None for it in answers[1:]))
        return answers

    def script(number):
        return {"echo": Decimal(number) / 4}

    def in_thread(client, turn, number):
        try:
            return client.start(SCRIPT, script(number), id=f"{kind}-{turn}-{number}").result()
        except ApiError as error:
            return error.code

    async def in_task(client, turn, number):
        try:
            run = await client.start(SCRIPT, script(number), id=f"{kind}-{turn}-{number}")
            return await run.result()
        except ApiError as error:
            return error.code

    async def in_tasks(turn):
        async with AsyncClient(fleet.api, token=TOKEN) as client:
            return await asyncio.gather(*(in_task(client, turn, number) for number in range(80)))

    shared, real = [], _calls.together
    monkeypatch.setattr(_calls, "together", counted)
    expected = ["conflict" if number == 7 else Decimal(number) / 4 for number in range(80)]
    with Client(fleet.api, token=TOKEN) as client, ThreadPoolExecutor(40) as pool:
        # The second time, each run has ended before its result is asked for.
        for turn in (it // 2 for it in range(40)):
            client.start(SCRIPT, {"echo": "another"}, id=f"{kind}-{turn}-7")
            if kind == "tasks":
                assert asyncio.run(in_tasks(turn)) == expected
            else:
                assert list(pool.map(partial(in_thread, client, turn), range(80))) == expected
            if set(shared) == {_calls.STARTS, _calls.RESULTS}:
                return
    pytest.fail(f"only these were shared: {set(shared)}")


def test_a_start_can_join_whatever_run_has_its_id(client, request):
    client.start(SCRIPT, {"echo": 1}, id=request.node.name)
    joined = client.start(SCRIPT, {"echo": 2}, id=request.node.name, use_existing=True)
    assert (joined.is_new, joined.result()) == (False, 1)


def test_a_start_repeats_one_that_has_an_equal_set(client, request):
    runs = [client.start(SCRIPT, {"echo": set(it)}, id=request.node.name) for it in ([0, 8, 16], [16, 8, 0])]
    assert [(it.is_new, it.result()) for it in runs] == [(True, {0, 8, 16}), (False, {0, 8, 16})]


def test_a_signal_that_the_run_does_not_know_is_warned_of(client):
    run = client.start(SCRIPT, {"receive": None})
    until("it waits", lambda: run.describe()["waiting_on"])
    with pytest.warns(ApiWarning, match="A"):
        run.signal(Signal("A", int), 1)


def test_a_number_in_an_answer_is_read_exactly():
    call = _calls.query(_calls.Address("a"), Query("total", None, Decimal), None)
    next(call)
    with pytest.raises(StopIteration) as ended:
        call.send((200, b'{"answer": 12345678901234567890.10, "format": 3}', []))
    assert str(ended.value.value) == "12345678901234567890.10"


def test_an_id_of_dots_is_no_step_in_a_path(client):
    for name in [".", ".."]:
        run = client.start(SCRIPT, {"receive": None}, id=name, reuse_id=True)
        run.signal(A, len(name))
        assert (run.result(), run.describe()["id"]) == (len(name), name)


def test_updates_and_queries_are_answered_or_refused(client):
    run = client.start(SCRIPT, {"handle": 10})
    assert [run.update(ADD, 2, key="same"), run.update(ADD, 2, key="same"), run.query(TOTAL)] == [2, 2, 2]
    with pytest.raises(Failure) as refused:
        run.update(ADD, -1)
    assert refused.value.kind == "negative"
    with pytest.raises(TimeoutError, match="was sent, and not answered"):
        run.update(Update("misspelt", int, int), 1, timeout=0.05)


def test_each_ending_is_told(client):
    cancelled, terminated, failed = client.start_all(SCRIPT, [{"receive": None}, {"receive": None}, {"fail": 1}])
    cancelled.cancel()
    terminated.terminate("enough")
    for run, kind in [(cancelled, "cancelled"), (terminated, "terminated"), (failed, "error")]:
        with pytest.raises(Failure) as ended:
            run.result()
        assert ended.value.kind == kind
    terminated.retry(from_start=True)
    until("it runs again", lambda: terminated.describe()["status"] == "running")


def test_a_stream_is_followed_and_resumed(client):
    run = client.start(SCRIPT, {"act": {"label": "a", "do": "stream"}})
    events = list(run.stream())
    assert [it.value for it in events if it.kind == "item"] == ["one", {"two": 2}] and events[-1].kind == "end"
    assert [it.value for it in run.stream(after=1) if it.kind == "item"] == [{"two": 2}]
    assert run.link().startswith("/api/links/")


def test_a_blob_comes_back_whole(client):
    assert b"".join(client.read_blob(client.put_blob("later", b"\xff" * 3_000_000))) == b"\xff" * 3_000_000


def test_what_cannot_be_done_is_explained(fleet):
    with Client(fleet.api, token=TOKEN) as client, pytest.raises(UnknownRun):
        client.run("nobody").cancel()
    for url, code in [(fleet.api, "unauthorized"), (f"127.0.0.1:{free_port()}", "unavailable")]:
        with Client(url) as client, pytest.raises(ApiError) as refused:
            client.run("nobody").cancel()
        assert refused.value.code == code


def test_a_whole_file_of_tokens_is_refused_and_not_shown():
    with pytest.raises(ApiError, match="several words") as refusal:
        Client(token="first-secret\nsecond-secret read-only")
    assert "secret" not in str(refusal.value)
