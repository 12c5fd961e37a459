"""The models of a bulk process, and its loop."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from nextmove.api.http.routes import Route
from nextmove.api.monitoring.findings import Findings
from nextmove.api.workers.messages import read_message, write_message
from nextmove.api.workers.responder import Responder
from nextmove.predictor import Predictor
from nextmove.settings import read_settings

_NICENESS = 19
_MOST_UNCOLLECTED = 10_000


class BulkServer:
    def __init__(self, device: Any, replies: IO[bytes], is_trial: bool = False) -> None:
        settings = read_settings()
        predictor = Predictor(settings.models, device=device, threads=settings.bulk_threads)
        self._runtime = predictor.runtime
        self._replies = replies
        self._findings = Findings()
        self._responder = Responder(predictor, self._observe if settings.monitoring else None)
        self._runtime.prepare_gpu()
        if is_trial:
            self._responder.warm_up_the_next_move()
            self._responder.warm_up_from_cache()
        else:
            self._responder.warm_up()

    def serve(self, requests: IO[bytes]) -> None:
        """Raises EOFError when the worker has gone."""
        gc.freeze()
        gc.disable()  # Collections in mid-batch would only slow it.
        _yield_to_single_requests()
        self._send({})
        while True:
            status = self._answer(*read_message(requests))
            # An answer makes no cycles, but an error's traceback may hold the whole batch in one.
            if status != 200 or gc.get_count()[0] > _MOST_UNCOLLECTED:
                gc.collect()

    def _answer(self, head: dict[str, Any], body: bytes) -> int:
        self._findings = Findings()
        status, reply = self._responder.respond(head["path"], body)
        found = {"findings": self._findings, "runs": self._runtime.new_runs()}
        self._send({"status": status, **found}, [reply])
        return status

    def _observe(self, route: Route, requests: Sequence[Any]) -> Findings:
        self._findings.sizes.append(len(requests))
        return self._findings

    def _send(self, head: dict[str, Any], parts: Sequence[bytes] = ()) -> None:
        devices = {"graphs": self._runtime.report(), "gpu": self._runtime.gpu_states()}
        write_message(self._replies, head | devices, parts)


def _yield_to_single_requests() -> None:
    """On Linux each thread has a priority of its own, and ONNX Runtime has started several."""
    if sys.platform == "win32":
        return
    threads = [int(task.name) for task in Path("/proc/self/task").glob("*")]
    for thread in (os.getpid(), *threads):
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, thread, _NICENESS)
