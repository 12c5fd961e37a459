"""A request's head: its first line and its headers, as llhttp reads them."""

from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

import httptools

from nextmove.api.http.replies import HeadTooLargeError, NotHttpError

LARGEST_HEAD = 64 * 1024
"""Bytes, from the method to the blank line after the headers."""
MOST_HEADERS = 200
END_OF_HEAD = b"\r\n\r\n"

_VERSIONS = ("1.1", "1.0")


@dataclass(frozen=True, slots=True)
class Head:
    method: str
    path: str
    headers: dict[bytes, bytes]
    """By their names in lower case."""
    length: int | None
    """Of the body, in bytes. None if it comes in chunks."""
    keep_alive: bool
    expects_continue: bool


class _Parts:
    """What the parser finds in `text`, which may be only the start of a head."""

    def __init__(self, text: bytes) -> None:
        self.url = b""
        self.headers: list[tuple[bytes, bytes]] = []
        self.version = self.method = ""
        self.keep_alive = False
        self._parser = httptools.HttpRequestParser(self)
        try:
            # A client that offers HTTP/2 or a WebSocket goes on in HTTP/1.1 if it is ignored.
            with suppress(httptools.HttpParserUpgrade):
                self._parser.feed_data(text)
        except httptools.HttpParserError as error:
            raise _not_http(str(error)) from None
        finally:
            del self._parser  # It refers back to this object.

    def on_url(self, url: bytes) -> None:
        self.url += url

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers.append((name.lower(), value.rstrip(b" \t")))

    def on_headers_complete(self) -> None:
        self.version = self._parser.get_http_version()
        self.method = self._parser.get_method().decode()
        self.keep_alive = self.version == "1.1" and self._parser.should_keep_alive()


def parse_head(text: bytes) -> Head:
    """The head in `text`, which ends with its blank line."""
    parts = _Parts(text)
    if parts.version not in _VERSIONS:
        raise _not_http("it is of another version")
    if len(parts.headers) > MOST_HEADERS:
        raise HeadTooLargeError(f"there are more headers than the limit of {MOST_HEADERS}")
    hosts = [name for name, _ in parts.headers].count(b"host")
    if hosts > 1 or (not hosts and parts.version == "1.1"):
        raise _not_http("it needs one Host header")
    headers = dict(parts.headers)
    expects_continue = headers.get(b"expect", b"").lower() == b"100-continue"
    path, length = _path(parts.url), _length(headers)
    return Head(parts.method, path, headers, length, parts.keep_alive, expects_continue)


def check_opening(text: bytes) -> None:
    """Raises if `text` can't be the start of a head, so that nobody waits for the rest."""
    _Parts(text)


def _path(url: bytes) -> str:
    try:
        return unquote((httptools.parse_url(url).path or b"/").decode("ascii"))
    except httptools.HttpParserError, UnicodeDecodeError:
        raise _not_http("its URL does not parse") from None


def _length(headers: dict[bytes, bytes]) -> int | None:
    """The parser has refused a length that is not one number, or that comes with chunks."""
    coding = headers.get(b"transfer-encoding")
    if coding is None:
        return int(headers.get(b"content-length", b"").lstrip(b"0") or 0)
    if coding.lower() != b"chunked":
        raise _not_http("the only Transfer-Encoding taken is chunked")
    return None


def _not_http(reason: str) -> NotHttpError:
    return NotHttpError(f"the request is not plain HTTP/1.1: {reason}")
