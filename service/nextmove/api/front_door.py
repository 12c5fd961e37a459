"""The outermost ASGI layer. It answers predictions itself: BentoML's layers cost a millisecond."""

import hashlib
import hmac
import itertools
import logging
import re
import secrets
from time import perf_counter

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from nextmove.api.http.replies import error_reply, refusal
from nextmove.api.http.routes import ROUTES
from nextmove.api.monitoring.monitor import OTHER
from nextmove.api.pages import JSON, Headers, pages_of
from nextmove.api.workers.worker import Worker
from nextmove.settings import Settings

_LEFT_TO_BENTOML = ("/schema.json", "/static_content/")
_PLAIN_ID = re.compile(rb"[\w.:=-]{1,128}").fullmatch

_UNAUTHORIZED = error_reply(401, "unauthorized", "send an API key as `Authorization: Bearer <key>`")
_NOT_FOUND = error_reply(404, "not_found", "there is no such route: /docs lists them")
_HEADERS_BY_STATUS: dict[int, Headers] = {
    401: [(b"www-authenticate", b"Bearer")],
    503: [(b"retry-after", b"1")],
}

log = logging.getLogger(__name__)


def create_app(worker: Worker, settings: Settings, bentoml_app: ASGIApp) -> ASGIApp:
    """The app that a worker serves. `bentoml_app` gets only what its own client asks for."""
    app = _FrontDoor(worker, settings, bentoml_app).handle
    if not settings.cors_origins:
        return app
    return CORSMiddleware(
        app,
        allow_origins=settings.cors_origins,
        allow_methods=["GET", "POST"],
        allow_headers=["authorization", "x-api-key", "x-request-id"],
        expose_headers=["x-request-id", "retry-after"],
    )


class _FrontDoor:
    def __init__(self, worker: Worker, settings: Settings, bentoml_app: ASGIApp) -> None:
        self._worker = worker
        self._monitor = worker.engine.monitor
        self._bentoml_app = bentoml_app
        self._pages = pages_of(worker, settings)
        self._access_log = settings.access_log
        self._keys = [_digest(key.get_secret_value().encode()) for key in settings.api_keys]
        self._id_format = secrets.token_hex(6).encode() + b"-%x"
        self._id_numbers = itertools.count()

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = ROUTES.get(scope.get("path", ""))
        if route is None or scope["method"] != "POST":
            return await self._handle_other(scope, receive, send)
        started = perf_counter()
        headers = dict(scope["headers"])
        if self._keys and not self._has_key(headers):
            status, body = _UNAUTHORIZED
        else:
            try:
                length = headers.get(b"content-length")
                status, body = await self._worker.answer(route, length, receive)
            except Exception as error:
                status, body = refusal(error)
        request_id = self._request_id(headers)
        sent = [JSON, (b"content-length", b"%d" % len(body)), (b"x-request-id", request_id)]
        if status != 200:
            sent += _HEADERS_BY_STATUS.get(status, ())
        await send({"type": "http.response.start", "status": status, "headers": sent})
        await send({"type": "http.response.body", "body": body})
        return self._record(route.path, status, perf_counter() - started, request_id)

    async def _handle_other(self, scope: Scope, receive: Receive, send: Send) -> None:
        reads = scope.get("method") in ("GET", "HEAD")
        if scope["type"] != "http" or (reads and scope["path"].startswith(_LEFT_TO_BENTOML)):
            return await self._bentoml_app(scope, receive, send)
        started = perf_counter()
        status, body, sent = self._page(scope["path"], reads)
        request_id = self._request_id(dict(scope["headers"]))
        sent = [*sent, (b"content-length", b"%d" % len(body)), (b"x-request-id", request_id)]
        await send({"type": "http.response.start", "status": status, "headers": sent})
        await send({"type": "http.response.body", "body": body})
        if status != 200:  # Probes and scrapes would drown the figures for real traffic.
            self._record(OTHER, status, perf_counter() - started, request_id)
        return None

    def _page(self, path: str, reads: bool) -> tuple[int, bytes, Headers]:
        page = self._pages.get(path)
        if page and reads:
            return 200, page.body(), page.headers
        if not page and path not in ROUTES:
            return *_NOT_FOUND, [JSON]
        allowed = "GET, HEAD" if page else "POST"
        reply = error_reply(405, "method_not_allowed", f"this route takes {allowed}")
        return *reply, [JSON, (b"allow", allowed.encode())]

    def _has_key(self, headers: dict[bytes, bytes]) -> bool:
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        key = token.strip() if scheme.lower() == b"bearer" else headers.get(b"x-api-key", b"")
        given = _digest(key)
        return sum(hmac.compare_digest(given, known) for known in self._keys) > 0

    def _request_id(self, headers: dict[bytes, bytes]) -> bytes:
        given = headers.get(b"x-request-id")
        return given if given and _PLAIN_ID(given) else self._id_format % next(self._id_numbers)

    def _record(self, endpoint: str, status: int, seconds: float, request_id: bytes) -> None:
        if self._monitor:
            self._monitor.served(endpoint, status, seconds)
        if self._access_log or status == 500:
            fields = {"endpoint": endpoint, "status": status, "seconds": round(seconds, 6)}
            log.info("request", extra={"fields": {"request_id": request_id.decode(), **fields}})


def _digest(key: bytes) -> bytes:
    """Digests are all one length, so comparing them does not give away a key's."""
    return hashlib.sha256(key).digest()
