"""Who may call: API keys, and the origins whose pages a browser lets through."""

import hashlib
import hmac
from collections.abc import Sequence

from pydantic import SecretStr
from starlette.datastructures import Headers as StarletteHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response

from nextmove.api.http.heads import Head
from nextmove.api.http.replies import Headers, Reply, UnauthorizedError


class Keys:
    """With no keys, anybody may call."""

    def __init__(self, keys: Sequence[SecretStr]) -> None:
        self._digests = [_digest(key.get_secret_value().encode()) for key in keys]

    def check(self, head: Head) -> None:
        """Raises unless the request has one of the keys."""
        if not self._digests:
            return
        scheme, _, token = head.headers.get(b"authorization", b"").partition(b" ")
        key = token.strip() if scheme.lower() == b"bearer" else head.headers.get(b"x-api-key", b"")
        given = _digest(key)
        if not sum(hmac.compare_digest(given, known) for known in self._digests):
            raise UnauthorizedError("send an API key as `Authorization: Bearer <key>`")


class Cors:
    """Starlette's policy, without the ASGI layer round it. With no origins, CORS is off."""

    def __init__(self, origins: Sequence[str]) -> None:
        self._is_on = bool(origins)
        self._policy = CORSMiddleware(
            Response(),
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            allow_headers=["authorization", "x-api-key", "x-request-id"],
            expose_headers=["x-request-id", "retry-after"],
        )

    def is_preflight(self, head: Head) -> bool:
        """Whether a browser is asking if it may send a request."""
        asks = b"origin" in head.headers and b"access-control-request-method" in head.headers
        return self._is_on and head.method == "OPTIONS" and asks

    def preflight(self, head: Head) -> tuple[Reply, Headers]:
        """The answer to that question."""
        answer = self._policy.preflight_response(StarletteHeaders(raw=list(head.headers.items())))
        headers = [header for header in answer.raw_headers if header[0] != b"content-length"]
        return (answer.status_code, bytes(answer.body)), headers

    def headers(self, head: Head) -> Headers:
        """What to add to the answer to any other request."""
        if not self._is_on:
            return []
        added = {"vary": "Origin"}
        if origin := head.headers.get(b"origin", b"").decode("latin-1"):
            added |= {name.lower(): value for name, value in self._policy.simple_headers.items()}
            if self._policy.is_allowed_origin(origin):
                added.setdefault("access-control-allow-origin", origin)
        return [(name.encode(), value.encode("latin-1")) for name, value in added.items()]


def _digest(key: bytes) -> bytes:
    """Digests are all one length, so comparing them does not give away a key's."""
    return hashlib.sha256(key).digest()
