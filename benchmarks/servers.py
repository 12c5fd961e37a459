"""nextmove and its peers, each with one worker, confined to the server's core."""

import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import httpx
import orjson

from benchmarks.processes import Family, on_core, server_core, started
from tests.support.server import NEXTMOVE, eventually, free_port

_LOOPBACK = "127.0.0.1"
_START_SECONDS = 300
_GRANIAN = (sys.executable, "-m", "granian", "--interface=rsgi", "--no-ws", f"--host={_LOOPBACK}")


@dataclass(frozen=True)
class Contender:
    name: str
    command: tuple[object, ...]
    """Takes `--port`."""
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Server:
    contender: Contender
    url: str
    family: Family
    http: httpx.Client

    def address(self, route: str) -> str:
        return self.url + route

    def ask(self, route: str, request: object) -> object:
        reply = self.http.post(
            self.address(route),
            content=orjson.dumps(request),
            headers={"content-type": "application/json"},
        )
        return orjson.loads(reply.raise_for_status().content)

    def is_ready(self) -> bool:
        if self.family.leader.poll() is not None:
            raise self.family.failure()
        with suppress(httpx.TransportError):
            return self.http.get(self.url + "/readyz").is_success
        return False


@contextmanager
def serving(contender: Contender) -> Iterator[Server]:
    port = free_port()
    command = on_core(server_core(), [*contender.command, "--port", port])
    with tempfile.TemporaryDirectory() as home, httpx.Client(trust_env=False, timeout=60) as http:
        env = {"TMPDIR": home, "BENTOML_HOME": home, "BENTOML_DO_NOT_TRACK": "true"}
        with started(command, {**env, **contender.env}) as family:
            server = Server(contender, f"http://{_LOOPBACK}:{port}", family, http)
            eventually(server.is_ready, _START_SECONDS)
            yield server


def _bentoml(name: str, service: str) -> Contender:
    target = f"benchmarks.peers.on_bentoml:{service}"
    return Contender(name, (sys.executable, "-m", "bentoml", "serve", target, "--host", _LOOPBACK))


def _fastapi(name: str, app: str) -> Contender:
    tuning = ["--loop", "uvloop", "--http", "httptools", "--no-access-log", "--no-proxy-headers"]
    target = f"benchmarks.peers.on_fastapi:{app}"
    return Contender(name, (sys.executable, "-m", "uvicorn", target, *tuning, "--host", _LOOPBACK))


OURS = Contender("nextmove", (*NEXTMOVE, "serve", "--workers", 1))
UNMONITORED = Contender("nextmove, monitoring off", OURS.command, {"NEXTMOVE_MONITORING": "false"})
STOCK_BENTOML = _bentoml("BentoML, stock", "Stock")
TUNED_BENTOML = _bentoml("BentoML, tuned", "Tuned")
TYPED_FASTAPI = _fastapi("FastAPI, typed body", "typed")
RAW_FASTAPI = _fastapi("FastAPI, raw bytes", "raw")
GRANIAN = Contender("Granian, bare RSGI", (*_GRANIAN, "benchmarks.peers.on_granian:app"))
PEERS = (STOCK_BENTOML, TUNED_BENTOML, TYPED_FASTAPI, RAW_FASTAPI, GRANIAN)
