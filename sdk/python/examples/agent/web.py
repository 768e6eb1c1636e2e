"""The web server. It keeps no state: it starts runs, and passes on what people say to them."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from agent import Question, answer
from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse

from durable_worker import ApiError, AsyncClient, Signal

DURABLE_URL = os.environ.get("DURABLE_URL", "http://127.0.0.1:7878")
client = AsyncClient(DURABLE_URL)


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    async with client:
        yield


api = FastAPI(lifespan=lifespan)


@api.exception_handler(ApiError)
async def refused(_: Request, error: ApiError) -> JSONResponse:
    return JSONResponse({"detail": error.code}, {"unknown_run": 404, "run_ended": 409}.get(error.code, 502))


@api.get("/")
async def page() -> FileResponse:
    return FileResponse(Path(__file__).with_name("index.html"))


@api.post("/runs", status_code=201)
async def ask(question: Question) -> dict[str, str]:
    run = await client.start(answer, question, labels={"tenant": question.tenant})
    # The signed link lets a browser follow this run, and do nothing else.
    return {"id": run.id, "stream": DURABLE_URL + await run.link(valid_for=24 * 3600)}


@dataclass
class Decision:
    signal: str
    approved: bool


@api.post("/runs/{run_id}/decisions", status_code=204)
async def decide(run_id: str, decision: Decision) -> None:
    # Each call has a signal of its own, so a late or repeated click cannot approve another.
    await client.run(run_id).signal(Signal(decision.signal, bool), decision.approved)


@api.post("/runs/{run_id}/cancel", status_code=204)
async def cancel(run_id: str) -> None:
    await client.run(run_id).cancel()
