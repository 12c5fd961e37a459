"""A bare RSGI handler: no framework, no routing, no limits and no metrics."""

from typing import Any

from benchmarks.peers import PATH, warm_predictor
from nextmove.api.workers.responder import Responder

_HEADERS = [("content-type", "application/json")]

responder = Responder(warm_predictor())


async def app(scope: Any, protocol: Any) -> None:
    is_probe = scope.method == "GET"
    status, body = (200, b"{}") if is_probe else responder.respond(PATH, await protocol.read())
    protocol.write_bytes(status, _HEADERS, body)
