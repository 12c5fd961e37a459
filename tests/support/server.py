"""A real `nextmove serve` on a free loopback port."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

NEXTMOVE = (str(Path(sys.executable).with_name("nextmove")),)
_START_SECONDS = 240  # A first start compiles the kernels.


@dataclass
class Server:
    port: int
    process: subprocess.Popen
    """The supervisor."""
    log_file: Path
    http: httpx.Client

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def supervisor(self):
        return psutil.Process(self.process.pid)

    def workers(self):
        children = self.supervisor().children()
        return [child for child in children if child.status() != psutil.STATUS_ZOMBIE]

    def log(self):
        return self.log_file.read_text()

    def log_entries(self):
        return [json.loads(line) for line in self.log().splitlines()]

    def metric(self, name, **labels):
        """The sum of the samples that have this name and these labels."""
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    def is_ready(self):
        assert self.process.poll() is None, f"the server has stopped:\n{self.log()}"
        with suppress(httpx.TransportError):
            return self.http.get("/readyz", timeout=2).is_success
        return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return value


@contextmanager
def paused(process):
    process.suspend()
    try:
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            process.resume()


@contextmanager
def running_server(
    *arguments, env=None, port=None, cwd=None, command=(*NEXTMOVE, "serve"), until_ready=True
):
    """Yields once every worker is ready. There is one, unless `arguments` or `env` ask for more."""
    port = port or free_port()
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("NEXTMOVE_")}
    with (
        tempfile.TemporaryDirectory() as folder,
        (Path(folder) / "log").open("w") as log,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
    ):
        process = subprocess.Popen(
            [*map(str, (*command, *arguments)), "--port", str(port)],
            env=inherited | {"NEXTMOVE_WORKERS": "1", "TMPDIR": folder} | (env or {}),
            cwd=cwd,
            stdout=log,
            stderr=log,
        )
        server = Server(port, process, Path(log.name), http)
        try:
            if until_ready:
                eventually(server.is_ready, _START_SECONDS)
                eventually(lambda: server.log().count("worker ready") >= len(server.workers()))
            yield server
        finally:
            _stop(process)


def _stop(process):
    if process.poll() is not None:
        return
    family = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(30)
    for member in (process, *family):
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()
