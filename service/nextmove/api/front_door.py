"""From a request's bytes to its reply's. BentoML's layers would cost a millisecond."""

import itertools
import logging
import secrets
from functools import lru_cache
from http import HTTPStatus

from nextmove.api.http.encodings import check_first_bytes
from nextmove.api.http.replies import Reply, refusal
from nextmove.api.http.routes import Route
from nextmove.api.monitoring.monitor import OTHER
from nextmove.api.pages import Page, pages_of
from nextmove.api.plans import Plan, Planner
from nextmove.api.workers.bulk_queue import Job
from nextmove.api.workers.gathering import Deliver
from nextmove.api.workers.worker import Worker
from nextmove.settings import Settings

# A client sends the same head again and again, but for the length of the body.
_PLANS_KEPT = 1024
_LARGEST_HEAD_KEPT = 1024

_HEADERS_BY_STATUS = {401: b"www-authenticate: Bearer\r\n", 503: b"retry-after: 1\r\n"}
_OPENINGS = {
    status.value: b"HTTP/1.1 %d %b\r\n" % (status, status.phrase.encode())
    + _HEADERS_BY_STATUS.get(status, b"")
    for status in HTTPStatus
}

log = logging.getLogger(__name__)


class FrontDoor:
    """What a worker's connections call for each request: `plan`, `answer`, and then `seal`."""

    def __init__(self, worker: Worker, settings: Settings, client_schema: object) -> None:
        self._worker = worker
        self._monitor = worker.monitor
        self._access_log = settings.access_log
        self._plan = Planner(pages_of(worker, settings, client_schema), settings).plan
        self._kept_plan = lru_cache(_PLANS_KEPT)(self._plan)
        self._id_format = secrets.token_hex(6).encode() + b"-%x"
        self._id_numbers = itertools.count()

    def plan(self, head: bytes) -> Plan:
        """What to do with the request that has this head. Raises if it is not one."""
        return self._kept_plan(head) if len(head) <= _LARGEST_HEAD_KEPT else self._plan(head)

    def answer(self, plan: Plan, parts: list[bytes], deliver: Deliver) -> Job | None:
        """Call `deliver` with the reply to a body, now or later. A job can be abandoned."""
        target = plan.target
        try:
            if isinstance(target, Route):
                check_first_bytes(parts[0])
                return self._worker.answer(target, parts, deliver)
            reply = (200, target.body()) if isinstance(target, Page) else target
        except Exception as error:
            reply = refusal(error)
        deliver(reply)
        return None

    def seal(self, plan: Plan, reply: Reply, closing: bool, seconds: float) -> tuple[bytes, bytes]:
        """Count and log a reply, and give its head and body as they are sent."""
        status, body = reply
        head = b"%b%bcontent-length: %d\r\nx-request-id: %b\r\n%b\r\n" % (
            _OPENINGS[status],
            plan.headers if status == 200 else plan.error_headers,
            len(body),
            self.record(plan, status, seconds),
            b"connection: close\r\n" if closing else b"",
        )
        return head, b"" if plan.head.method == "HEAD" else body

    def record(self, plan: Plan, status: int, seconds: float) -> bytes:
        """Count and log a request, and give its id."""
        request_id = plan.request_id or self._id_format % next(self._id_numbers)
        if plan.endpoint is OTHER and status == 200:  # Probes would drown the real traffic.
            return request_id
        if self._monitor:
            self._monitor.served(plan.endpoint, status, seconds)
        if self._access_log or status == 500:
            fields = {"endpoint": plan.endpoint, "status": status, "seconds": round(seconds, 6)}
            log.info("request", extra={"fields": {"request_id": request_id.decode(), **fields}})
        return request_id
