"""The routes."""

import asyncio
from collections.abc import Mapping, Sequence
from importlib.resources import files
from string import Template
from typing import Any, Final

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from nspdsl import __version__
from nspdsl.data.json_rows import decode, json_line
from nspdsl.data.records import Record, records_in
from nspdsl.documents.reading import document_text
from nspdsl.errors import InputError, LimitError, WriterError
from nspdsl.limits import MAX_REQUEST_BYTES
from nspdsl.reports.page import Page, asset, hash_of
from nspdsl.row_tasks import RowTask, as_row, prove_task, run_task, tag_task
from nspdsl.server.access import Access
from nspdsl.server.batcher import Batcher, QueueFullError
from nspdsl.viewable import Viewable

_STATUSES: Final = {LimitError: 413, WriterError: 502}
_SUMMARIES: Final = {
    "ask": "Answer a question about a passage",
    "verify": "Check each figure of a hypothesis against a premise",
    "run": "Run a program over `bindings`, or over the figures of texts",
    "tag": "List the figures in a text",
    "prove": "Prove a claim from facts and rules",
}


def make_app(with_models: Mapping[str, RowTask], access: Access, max_rows: int, lanes: int = 1) -> FastAPI:
    """`with_models` has the tasks "ask" and "verify". The others don't wait behind them."""

    async def admit(request: Request) -> None:
        access.check(request)

    # FastAPI's own pages load scripts from elsewhere, and its own schema route would skip the check.
    app = FastAPI(title="nspdsl", version=__version__, openapi_url=None, dependencies=[Depends(admit)])
    app.add_exception_handler(HTTPException, _refusal)
    app.add_exception_handler(InputError, _refusal)
    slow, quick = Batcher(max_rows, gathers=True, lanes=lanes), Batcher(max_rows, gathers=False)
    for name, task in {**with_models, "run": run_task(), "tag": tag_task(), "prove": prove_task()}.items():
        _add_task(app, name, task, slow if name in with_models else quick, max_rows)
    page, policy = _page(needs_token=bool(access.token))
    one_at_a_time = asyncio.Lock()

    @app.post("/read", summary="The text of the document that is the request's body")
    async def read(request: Request, name: str = "", encoding: str = "utf-8") -> Response:
        """`name` is the file's own, which only tells its form."""
        data = await _body_of(request)
        async with one_at_a_time:
            return _json({"text": await asyncio.to_thread(document_text, data, name, encoding)})

    @app.get("/health", summary="Whether it is ready, and how many rows wait")
    async def health() -> dict[str, object]:
        return {"ready": True, "waiting": len(slow) + len(quick)}

    @app.get("/openapi.json", include_in_schema=False)
    async def schema() -> Response:
        return JSONResponse(app.openapi())

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    return app


def _add_task(app: FastAPI, name: str, task: RowTask, batcher: Batcher, max_rows: int) -> None:
    @app.post(f"/{name}", name=name, summary=_SUMMARIES[name], openapi_extra=_schema_of(task))
    async def answer(request: Request) -> Response:
        given = _decoded(await _body_of(request))
        items = given if isinstance(given, list) else [given]
        records = records_in(items[: max_rows + 1], task.fields)
        if len(records) > max_rows:
            raise LimitError(f"the request has more than the limit of {max_rows:,} rows")
        try:
            results = await batcher.results(task, records)
        except QueueFullError:
            raise HTTPException(503, "the queue is full: try again", {"Retry-After": "1"}) from None
        if isinstance(given, list) or len(records) != 1:
            return _json([_row(task, *each) for each in zip(records, results, strict=True)])
        if isinstance(results[0], InputError):
            raise results[0]
        if request.headers.get("accept") == "text/html" and isinstance(results[0], Viewable):
            return HTMLResponse(await asyncio.to_thread(lambda: Page(results[0]).fragment()))
        return _json(as_row(results[0], records[0]))


def _row(task: RowTask, record: Record, result: Any) -> dict[str, Any]:
    return as_row(task.failure(record, result) if isinstance(result, InputError) else result, record)


async def _body_of(request: Request) -> bytes:
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    try:
        async for chunk in request.stream():
            body += chunk
            if max(len(body), declared) > MAX_REQUEST_BYTES:
                raise LimitError(f"the request is larger than the limit of {MAX_REQUEST_BYTES:,} bytes")
    except ClientDisconnect:
        raise InputError("the request was cut off") from None
    return bytes(body)


def _decoded(body: bytes) -> Any:
    try:
        return decode(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("the request is not UTF-8") from None
    except InputError as error:
        raise InputError(f"the request is {error}") from None


def _json(data: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json_line(data), status, headers, "application/json")


async def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"error": error.detail}, error.status_code, error.headers)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
    return _json({"error": str(error)}, status)


def _schema_of(task: RowTask) -> dict[str, Any]:
    def rows(names: Sequence[str], kind: Mapping[str, str]) -> dict[str, Any]:
        row = {"type": "object", "properties": {"id": {}, **dict.fromkeys(names, kind)}, "required": names}
        return {
            "content": {"application/json": {"schema": {"oneOf": [row, {"type": "array", "items": row}]}}}
        }

    return {
        "requestBody": {"required": True, **rows(task.fields, {"type": "string"})},
        "responses": {"200": rows(task.keys, {}), "default": {"description": "A refusal, with its `error`"}},
    }


def _page(needs_token: bool) -> tuple[str, str]:
    """With its content security policy."""
    own = files("nspdsl.server")
    script = asset("page.js") + own.joinpath("page.js").read_text(encoding="utf-8")
    template = Template(own.joinpath("page.html").read_text(encoding="utf-8"))
    policy = (
        f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{hash_of(script)}'; "
        "connect-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'"
    )
    return template.substitute(script=script, token_state="" if needs_token else "hidden"), policy
