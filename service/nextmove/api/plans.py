"""What is to be done with a request, as far as its head decides."""

import re
from dataclasses import dataclass, replace

from nextmove.api.http.access import Cors, Keys
from nextmove.api.http.encodings import check_content_encoding
from nextmove.api.http.heads import Head, parse_head
from nextmove.api.http.replies import JSON, Headers, Reply, error_reply, refusal
from nextmove.api.http.routes import ROUTES, Route
from nextmove.api.monitoring.monitor import OTHER
from nextmove.api.pages import Page
from nextmove.errors import NextmoveError
from nextmove.settings import Settings

_PLAIN_ID = re.compile(rb"[\w.:=-]{1,128}").fullmatch
_NOT_FOUND = error_reply(404, "not_found", "there is no such route: /docs lists them")


@dataclass(frozen=True, slots=True)
class Plan:
    head: Head
    target: Route | Page | Reply
    """What makes the reply, or the reply itself if the head alone has settled it."""
    endpoint: str
    """The label in the metrics and the log."""
    headers: bytes
    """The lines to send with a 200."""
    error_headers: bytes
    request_id: bytes | None
    """The client's own, if it is safe to echo."""


class Planner:
    """Routes a request, and checks its key, its origin and its stated size."""

    def __init__(self, pages: dict[str, Page], settings: Settings) -> None:
        self._pages = pages
        self._keys = Keys(settings.api_keys)
        self._cors = Cors(settings.cors_origins)

    def plan(self, text: bytes) -> Plan:
        """The plan for the head in `text`, which depends on nothing else."""
        head = parse_head(text)
        if self._cors.is_preflight(head):
            reply, headers = self._cors.preflight(head)
            return _plan(head, reply, OTHER, headers)
        added = self._cors.headers(head)
        route, page = ROUTES.get(head.path), self._pages.get(head.path)
        if route and head.method == "POST":
            return _plan(head, self._admit(head, route), route.path, [JSON, *added])
        if page and head.method in ("GET", "HEAD"):
            plan = _plan(head, page, OTHER, [JSON, *added])
            return replace(plan, headers=_lines([*page.headers, *added]))
        if not (route or page):
            return _plan(head, _NOT_FOUND, OTHER, [JSON, *added])
        allowed = "GET, HEAD" if page else "POST"
        reply = error_reply(405, "method_not_allowed", f"this route takes {allowed}")
        return _plan(head, reply, OTHER, [JSON, (b"allow", allowed.encode()), *added])

    def _admit(self, head: Head, route: Route) -> Route | Reply:
        try:
            self._keys.check(head)
            route.check_size(head.length or 0)
            check_content_encoding(head.headers.get(b"content-encoding", b""))
        except NextmoveError as error:
            return refusal(error)
        return route


def _plan(head: Head, target: Route | Page | Reply, endpoint: str, headers: Headers) -> Plan:
    given, lines = head.headers.get(b"x-request-id"), _lines(headers)
    return Plan(head, target, endpoint, lines, lines, given if given and _PLAIN_ID(given) else None)


def _lines(headers: Headers) -> bytes:
    return b"".join(b"%b: %b\r\n" % header for header in headers)


UNREAD = _plan(Head("", "", {}, 0, False, False), _NOT_FOUND, OTHER, [JSON])
"""Stands for a request that is refused before its head has been read."""
