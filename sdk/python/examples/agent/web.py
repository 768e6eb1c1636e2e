"""The web server. It keeps no state: it starts runs, and passes on what people say to them."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from agent import DECIDE, Decision, NotPending, Question, agent
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import FileResponse, JSONResponse

from durable_worker import ApiError, AsyncClient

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
    run = await client.start(agent, question, labels={"tenant": question.tenant})
    # The signed link lets a browser follow this run, and do nothing else.
    return {"id": run.id, "stream": DURABLE_URL + await run.link(valid_for=24 * 3600)}


@api.post("/runs/{run_id}/decisions", status_code=204)
async def decide(run_id: str, decision: Decision) -> None:
    try:
        await client.run(run_id).update(DECIDE, decision)
    except NotPending as error:
        raise HTTPException(409, str(error)) from error


@api.post("/runs/{run_id}/cancel", status_code=204)
async def cancel(run_id: str) -> None:
    await client.run(run_id).cancel()
