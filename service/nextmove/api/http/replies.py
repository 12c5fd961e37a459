"""A reply's status and body, and the one place where errors become HTTP."""

import logging
from typing import Annotated, TypedDict

import orjson
from pydantic import Field

from nextmove.errors import (
    BundleError,
    NextmoveError,
    NotCompiledError,
    NotJsonError,
    TooLargeError,
)

Reply = tuple[int, bytes]
Headers = list[tuple[bytes, bytes]]

JSON = (b"content-type", b"application/json")

log = logging.getLogger(__name__)


class Problem(TypedDict):
    code: str
    message: str
    field: Annotated[str | None, Field(description="Such as `items[3].history.player`.")]


class ErrorAnswer(TypedDict):
    error: Problem


class OverloadedError(NextmoveError):
    """More is waiting than can be answered soon. The same request may succeed later."""

    code = "overloaded"


class NotHttpError(NextmoveError):
    """What was sent does not parse as a request."""

    code = "not_http"


class UnauthorizedError(NextmoveError):
    """The service has keys, and none of them was sent."""

    code = "unauthorized"


class EncodingError(NextmoveError):
    """A body that would have to be decoded before it could be JSON."""

    code = "bad_encoding"


class HeadTooLargeError(TooLargeError):
    """Headers past one of the stated limits."""


_STATUSES: dict[type[NextmoveError], int] = {
    NotHttpError: 400,
    NotJsonError: 400,
    UnauthorizedError: 401,
    BundleError: 404,
    TooLargeError: 413,
    EncodingError: 415,
    HeadTooLargeError: 431,
    OverloadedError: 503,
    NotCompiledError: 503,
}


def error_reply(status: int, code: str, message: str, field: str | None = None) -> Reply:
    """A reply with the one body that every error has."""
    answer: ErrorAnswer = {"error": {"code": code, "message": message, "field": field}}
    return status, orjson.dumps(answer)


def refusal(error: Exception) -> Reply:
    """The reply for `error`. One that was not raised on purpose is logged, and becomes a 500."""
    if isinstance(error, MemoryError):
        log.warning("a request ran out of memory")
        error = OverloadedError("the service ran out of memory: try again, or with fewer items")
    if not isinstance(error, NextmoveError):
        log.error("a request failed unexpectedly", exc_info=error)
        return error_reply(500, "internal", "the service failed: its log says where")
    return error_reply(_STATUSES.get(type(error), 422), error.code, str(error), error.field)
