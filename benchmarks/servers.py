"""nextmove and its peers, each with one worker, confined to the server's core."""

import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import httpx
import orjson

from benchmarks.processes import ROOT, Family, on_core, server_core, started
from tests.support.server import NEXTMOVE, eventually, free_port

_LOOPBACK = "127.0.0.1"
_START_SECONDS = 300
_MLSERVER_PYTHON = ROOT / ".venv-mlserver/bin/python"
_SOURCES = ":".join(str(ROOT / folder) for folder in ("service", "artifacts"))


@dataclass(frozen=True)
class Contender:
    name: str
    command: tuple[object, ...]
    """Takes `--port`."""
    env: Mapping[str, str] = field(default_factory=dict)
    ready_path: str = "/readyz"
    path: str | None = None
    """Where it is not the workload's own."""
    wrap: Callable[[bytes], bytes] = bytes
    unwrap: Callable[[bytes], bytes] = bytes


@dataclass(frozen=True)
class Server:
    contender: Contender
    url: str
    family: Family
    http: httpx.Client

    def address(self, route: str) -> str:
        return self.url + (self.contender.path or route)

    def ask(self, route: str, request: object) -> object:
        reply = self.http.post(
            self.address(route),
            content=self.contender.wrap(orjson.dumps(request)),
            headers={"content-type": "application/json"},
        )
        return orjson.loads(self.contender.unwrap(reply.raise_for_status().content))

    def is_ready(self) -> bool:
        if self.family.leader.poll() is not None:
            raise self.family.failure()
        with suppress(httpx.TransportError):
            return self.http.get(self.url + self.contender.ready_path).is_success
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


def _as_inference_request(body: bytes) -> bytes:
    tensor = {"name": "request", "shape": [1], "datatype": "BYTES", "data": [body.decode()]}
    return orjson.dumps({"inputs": [tensor]})


OURS = Contender("nextmove", (*NEXTMOVE, "serve", "--workers", 1))
UNMONITORED = Contender("nextmove, monitoring off", OURS.command, {"NEXTMOVE_MONITORING": "false"})
STOCK_BENTOML = _bentoml("BentoML, stock", "Stock")
TUNED_BENTOML = _bentoml("BentoML, tuned", "Tuned")
TYPED_FASTAPI = _fastapi("FastAPI, typed body", "typed")
RAW_FASTAPI = _fastapi("FastAPI, raw bytes", "raw")
MLSERVER = Contender(
    "MLServer",
    (_MLSERVER_PYTHON, "-m", "benchmarks.peers.on_mlserver"),
    {"PYTHONPATH": _SOURCES},
    ready_path="/v2/models/nextmove/ready",
    path="/v2/models/nextmove/infer",
    wrap=_as_inference_request,
    unwrap=lambda reply: orjson.loads(reply)["outputs"][0]["data"][0].encode(),
)
PEERS = (STOCK_BENTOML, TUNED_BENTOML, TYPED_FASTAPI, RAW_FASTAPI, MLSERVER)
