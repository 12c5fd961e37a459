"""What GET requests get: health, metrics, the model, the API reference and the page at /."""

import mimetypes
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import orjson

from nextmove.api.http.openapi import openapi_document
from nextmove.api.http.replies import JSON, Headers
from nextmove.api.monitoring import metrics
from nextmove.api.workers.worker import Worker
from nextmove.games.named import NAMED_GAMES
from nextmove.games.requests import fields_of
from nextmove.settings import Settings

_OK = b'{"status":"ok"}'
_HERE = Path(__file__).parent
_TYPES = mimetypes.MimeTypes()  # Python's own table: a system's may call scripts plain text.
_FILE_HEADERS = [
    (b"cache-control", b"no-cache"),
    (b"x-content-type-options", b"nosniff"),
    # The browser itself then refuses any request to another host.
    (b"content-security-policy", b"default-src 'self' data: 'unsafe-inline'"),
]


@dataclass(frozen=True)
class Page:
    """A GET route. Its body is made afresh for each request."""

    body: Callable[[], bytes]
    headers: Headers


def pages_of(worker: Worker, settings: Settings, client_schema: object) -> dict[str, Page]:
    """Every GET route, by its path. BentoML's client learns the routes from `client_schema`."""
    files = (file for file in _HERE.glob("page/*") if file.is_file() and file.suffix != ".py")
    pages = {"/" if f.name == "index.html" else f"/page/{f.name}": _file(f) for f in files}
    pages["/livez"] = _fixed(_OK, [JSON])
    pages["/readyz"] = Page(lambda: _readiness(worker), [JSON])
    pages["/schema.json"] = _fixed(orjson.dumps(client_schema), [JSON])
    pages |= {f"/{name}": pages.pop(f"/page/{name}.html") for name in ("docs", "about")}
    pages["/docs.json"] = _fixed(orjson.dumps(openapi_document(bool(settings.api_keys))), [JSON])
    pages["/games"] = _fixed(orjson.dumps({"games": _named_games()}), [JSON])
    pages["/model"] = Page(lambda: orjson.dumps(worker.describe()), [JSON])
    if settings.monitoring:
        pages["/metrics"] = Page(lambda: _scrape(worker), [(b"content-type", metrics.CONTENT_TYPE)])
    return pages


def _readiness(worker: Worker) -> bytes:
    worker.check_ready()
    return _OK


def _named_games() -> dict[str, object]:
    return {
        name: {"title": title, "description": description, **fields_of(game)}
        for name, (title, description, game) in NAMED_GAMES.items()
    }


def _scrape(worker: Worker) -> bytes:
    worker.flush()
    return metrics.exposition()


def _fixed(body: bytes, headers: Headers) -> Page:
    return Page(lambda: body, headers)


def _file(path: Path) -> Page:
    kind = _TYPES.guess_type(path.name)[0] or "application/octet-stream"
    charset = "; charset=utf-8" if kind.startswith("text/") or kind.endswith("script") else ""
    return _fixed(path.read_bytes(), [(b"content-type", (kind + charset).encode()), *_FILE_HEADERS])
