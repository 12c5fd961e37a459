"""A reply's status and body, and the one place where errors become HTTP."""

import logging
from typing import Annotated, TypedDict

import orjson
from pydantic import Field

from nextmove.errors import BundleError, NextmoveError, NotJsonError, TooLargeError

Reply = tuple[int, bytes]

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


class ClientGoneError(NextmoveError):
    """The connection closed before the answer."""

    code = "client_gone"


_STATUSES: dict[type[NextmoveError], int] = {
    NotJsonError: 400,
    BundleError: 404,
    TooLargeError: 413,
    ClientGoneError: 499,  # Only ever counted, as in nginx.
    OverloadedError: 503,
}


def error_reply(status: int, code: str, message: str, field: str | None = None) -> Reply:
    """A reply with the one body that every error has."""
    answer: ErrorAnswer = {"error": {"code": code, "message": message, "field": field}}
    return status, orjson.dumps(answer)


def refusal(error: Exception) -> Reply:
    """The reply for `error`. One that was not raised on purpose is logged, and becomes a 500."""
    if not isinstance(error, NextmoveError):
        log.error("a request failed unexpectedly", exc_info=error)
        return error_reply(500, "internal", "the service failed: its log says where")
    return error_reply(_STATUSES.get(type(error), 422), error.code, str(error), error.field)
