"""A request's body as it arrives: of a stated length, or in chunks."""

import httptools

from nextmove import limits
from nextmove.api.http.heads import LARGEST_HEAD
from nextmove.api.http.replies import HeadTooLargeError, NotHttpError
from nextmove.errors import TooLargeError

_CHUNKED_HEAD = b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
_MOST_FRAMING = limits.BATCH_BYTES


class SizedBody:
    def __init__(self, length: int) -> None:
        self._missing = length
        self.is_whole = False

    def take(self, data: bytes) -> tuple[bytes, bytes]:
        """The body's part of `data`, and what follows the body."""
        part, rest = data[: self._missing], data[self._missing :]
        self._missing -= len(part)
        self.is_whole = not self._missing
        return part, rest


class ChunkedBody:
    def __init__(self) -> None:
        self._parts: list[bytes] = []
        self.on_body = self._parts.append
        self._parser = httptools.HttpRequestParser(self)
        self._parser.feed_data(_CHUNKED_HEAD)
        self._framing = self._since_content = 0
        self.is_whole = False

    def on_message_complete(self) -> None:
        self.is_whole = True

    def take(self, data: bytes) -> tuple[bytes, bytes]:
        """The body's part of `data` with the framing removed, and what follows the body."""
        taken = self._feed(data)
        part = b"".join(self._parts)
        self._parts.clear()
        self._framing += taken - len(part)
        self._since_content = 0 if part else self._since_content + taken
        if self._since_content > LARGEST_HEAD:
            raise HeadTooLargeError("the trailers are larger than the limit on headers")
        if self._framing > _MOST_FRAMING:
            raise TooLargeError("the body comes in too many chunks: send larger ones")
        return part, data[taken:]

    def _feed(self, data: bytes) -> int:
        """The parser does not say where the body ended, so it is fed up to each blank line."""
        start = 0
        while start < len(data) and not self.is_whole:
            end = _after_blank_line(data, start)
            try:
                self._parser.feed_data(data[start:end])
            except httptools.HttpParserError as error:
                raise NotHttpError(f"the body's chunks do not parse: {error}") from None
            start = end
        return start


def _after_blank_line(data: bytes, start: int) -> int:
    if data.startswith((b"\n", b"\r\n"), start):  # The line may have begun in the data before.
        return data.index(b"\n", start) + 1
    found = data.find(b"\n\r\n", start)
    return len(data) if found < 0 else found + 3
