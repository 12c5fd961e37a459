"""Checks the image from inside. `make image` runs it, with `buildah inspect` as its input."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from nextmove.api.http.routes import ROUTES

MOST_MB = 500
PAGES = ("/", "/docs", "/docs.json", "/model", "/metrics", "/livez")
_URL = "http://127.0.0.1:3000"
_START_SECONDS = 180


def main() -> None:
    config = json.load(sys.stdin)["Docker"]["config"]
    command, (_, *health_check) = config["Entrypoint"], config["Healthcheck"]["Test"]
    check(os.geteuid() != 0, f"it runs as user {os.geteuid()}")
    check(not succeeds(health_check), "the health check fails before the service starts")
    check_service([*command, "serve", "--host", "127.0.0.1"], health_check)
    check(not list(Path(tempfile.gettempdir()).rglob("*.nbc")), "no kernel was compiled")
    check_file_command(command)
    files = (file for file in Path(sys.prefix).rglob("*") if file.is_file(follow_symlinks=False))
    size = sum(file.stat().st_size for file in files) / 1e6
    check(size <= MOST_MB, f"{sys.prefix} holds {size:.0f} MB, of the {MOST_MB} allowed")


def check_service(command: list[str], health_check: list[str]) -> None:
    with subprocess.Popen([*command, "--workers", "1"]) as server:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while server.poll() is None and time.monotonic() < deadline:
                if succeeds(health_check):
                    break
                time.sleep(1)
            check(succeeds(health_check), "the health check passes")
            for path, route in ROUTES.items():
                answer = json.loads(fetch(path, json.dumps(route.example).encode()))
                check("model" in answer.get("items", [answer])[0], f"POST {path}")
            for path in PAGES:
                check(bool(fetch(path)), f"GET {path}")
        finally:
            server.terminate()
    check(server.returncode == 0, "it stops on SIGTERM")


def check_file_command(command: list[str]) -> None:
    with tempfile.NamedTemporaryFile(suffix=".csv") as log:
        said = subprocess.run(
            [*command, "evaluate", log.name], capture_output=True, text=True
        ).stderr
    check(said.startswith("error: this needs"), f"a file command says: {said.strip()}")


def fetch(path: str, body: bytes | None = None) -> bytes:
    """Raises unless the answer is a success."""
    with build_opener(ProxyHandler({})).open(Request(_URL + path, body), timeout=60) as answer:
        return answer.read()


def succeeds(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def check(holds: bool, claim: str) -> None:
    print("ok  " if holds else "FAIL", claim, flush=True)
    if not holds:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
