"""One long pydantic-ai agent on this engine and on DBOS: what each stores, and how long a turn takes.

    agent.py INSTALLED POSTGRES_URL [TURNS] [ENGINE]...

Run it with the Python of tests/python, with BINARIES set to the folder of a release build. INSTALLED is what
tests/peers/install prints. Each engine gets a new database on that server. It prints a line of JSON for each.

In a turn the model writes 0.5 KB and calls a tool, which answers with 1.5 KB. The engine `none` is the agent alone.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from pydoc_data.topics import topics
from urllib.parse import urlsplit

import psycopg
from psycopg import sql
from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart, UsageLimits
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

import harness

ENGINES = ("durable", "durable-unstreamed", "dbos", "none")
# Words are drawn from Python's manual, so they are as frequent as in English, and no passage is repeated.
WORDS = re.findall(r"[A-Za-z]+[,.]?", " ".join(topics.values()))


def prose(seed, size):
    return " ".join(random.Random(seed).choices(WORDS, k=size // 3))[:size]


def read(page: int) -> str:
    """Reads a page of the book."""
    return prose(f"page {page}", 1536)


def reply(messages):
    """Returns the model's text, and the page that it asks for. The prompt is the number of turns."""
    turn = len(messages) // 2
    return prose(f"turn {turn}", 512), turn if turn < int(messages[0].parts[0].content) else None


async def respond(messages, info):
    text, page = reply(messages)
    return ModelResponse([TextPart(text), *([] if page is None else [ToolCallPart("read", {"page": page})])])


async def stream(messages, info):
    text, page = reply(messages)
    for word in re.findall(r"\S+ ?", text):
        yield word
    if page is not None:
        yield {0: DeltaToolCall("read", json.dumps({"page": page}))}


def reader(tool, *capabilities):
    return Agent(FunctionModel(respond, stream_function=stream), name="reader", tools=[tool], capabilities=capabilities)


async def converse(agent, turns):
    result = await agent.run(str(turns), usage_limits=UsageLimits(request_limit=None))
    messages = result.all_messages()
    if len(messages) != 2 * turns + 2:
        raise RuntimeError(f"{turns} turns gave {len(messages)} messages")
    text = sum(len(getattr(part, "content", "")) for message in messages for part in message.parts)
    return {"conversation_text_bytes": text, "conversation_json_bytes": len(result.all_messages_json())}


def timed(run, turns):
    # The first run pays for imports and caches.
    run(1)
    began = time.perf_counter()
    return run(turns) | {"ms_a_turn": round((time.perf_counter() - began) * 1000 / turns, 1)}


def app(streams):
    from durable_worker import App, Context
    from durable_worker.pydantic_ai import Durability

    app = App()
    agent = reader(read, Durability(app, stream=streams))

    @app.workflow
    async def talk(cx: Context, turns: int) -> dict[str, int]:
        return await converse(agent, turns)

    app.main()


def on_durable(engine, url, turns):
    binaries, command = Path(os.environ["BINARIES"]), f"{sys.executable} -B {__file__} app {engine}"
    os.environ |= {"DURABLE_DATABASE_URL": url, "DURABLE_LOG": "error"}

    def durable(*arguments):
        return subprocess.check_output([binaries / "durable", *map(str, arguments)])

    def talk(turns):
        return json.loads(durable("start", "talk", turns, f"--id=turns-{turns}", "--wait"))

    def replay(turns):
        began = time.perf_counter()
        durable("replay", f"turns-{turns}", "--app", command)
        return time.perf_counter() - began

    durable("setup")
    fleet = [binaries / "durable-supervisor", "--app", command, "--journal=1", "--activity=1"]
    with subprocess.Popen(fleet, stdout=subprocess.DEVNULL) as supervisor:
        try:
            health = [binaries / "durable", "health"]
            harness.until("the fleet is ready", lambda: subprocess.call(health, **harness.QUIET) == 0 or None)
            figures = timed(talk, turns)
        finally:
            supervisor.terminate()
    # The replay of one turn is nearly all the start of an interpreter.
    return figures | {"cold_replay_s": round(replay(turns) - replay(1), 1)}


def on_dbos(url, turns):
    import asyncio

    from dbos import DBOS
    from pydantic_ai.durable_exec.dbos import DBOSDurability

    config = {"name": "bench", "system_database_url": url.replace("postgres://", "postgresql://")}
    DBOS(config={**config, "log_level": "WARNING", "enable_otlp": False})
    # DBOS makes a step of a tool only if it is told to.
    agent = reader(DBOS.step()(read), DBOSDurability())

    @DBOS.workflow()
    async def talk(turns):
        return await converse(agent, turns)

    DBOS.launch()
    with asyncio.Runner() as runner:
        figures = timed(lambda turns: runner.run(talk(turns)), turns)
        DBOS.destroy()
    return figures


def alone(turns):
    import asyncio

    agent = reader(read)
    return timed(lambda turns: asyncio.run(converse(agent, turns)), turns)


def stored(url):
    """Adds up every table. A row's size is that of its values as they are stored, after any compression."""
    columns = """
        SELECT table_schema, table_name, array_agg(column_name::text) FROM information_schema.columns
        JOIN information_schema.tables USING (table_schema, table_name)
        WHERE table_type = 'BASE TABLE' AND table_schema NOT IN ('pg_catalog', 'information_schema') GROUP BY 1, 2
    """
    rows = disk = 0
    with psycopg.connect(url, autocommit=True) as database:
        # This drops dead rows, which a server in use would reuse.
        database.execute("VACUUM FULL")
        for schema, name, names in database.execute(columns).fetchall():
            table = sql.Identifier(schema, name)
            sizes = (sql.SQL("coalesce(pg_column_size({}), 0)").format(sql.Identifier(it)) for it in names)
            query = sql.SQL("SELECT coalesce(sum({}), 0), pg_total_relation_size(%s) FROM {}")
            query = query.format(sql.SQL(" + ").join(sizes), table)
            in_rows, on_disk = database.execute(query, [table.as_string()]).fetchone()
            rows, disk = rows + in_rows, disk + on_disk
    return {"row_bytes": rows, "disk_bytes": disk}


def measure(installed, server, turns, engine):
    if engine == "none":
        return alone(turns)
    name = f"agent_{uuid.uuid4().hex}"
    url = urlsplit(server)._replace(path=f"/{name}").geturl()
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            if engine == "dbos":
                command = [installed / "python/bin/python", "-B", __file__, "dbos", url, str(turns)]
                figures = json.loads(subprocess.check_output(command).splitlines()[-1])
            else:
                figures = on_durable(engine, url, turns)
            figures |= stored(url)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    return figures | {"rows_over_text": round(figures["row_bytes"] / figures["conversation_text_bytes"], 2)}


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["app", engine]:
            app(streams=engine == "durable")
        case ["dbos", url, turns]:
            print(json.dumps(on_dbos(url, int(turns))))
        case [installed, server, *rest] if "BINARIES" in os.environ and set(rest[1:]) <= set(ENGINES):
            installed, os.environ["BINARIES"] = Path(installed).resolve(), os.path.abspath(os.environ["BINARIES"])
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                for engine in rest[1:] or ENGINES:
                    figures = measure(installed, server, int(rest[0]) if rest else 500, engine)
                    print(json.dumps({"engine": engine, **figures}), flush=True)
        case _:
            sys.exit(__doc__)
