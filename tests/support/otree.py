"""The oTree example, served as docs/platforms.md says to serve a real study."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

from tests.support.pages import DOCS
from tests.support.programs import run, unavailable
from tests.support.server import eventually, free_port

ROOT = DOCS.parent
PASSWORD = "a password for the test"


class _Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(json.loads(body or "{}"))
        answer = self.server.service.http.request(self.command, self.path, content=body)
        self.send_response(self.server.status or answer.status_code)
        self.end_headers()
        self.wfile.write(answer.content)

    do_GET = do_POST

    def log_message(self, *_):
        pass


@contextmanager
def relay_to(service):
    """Passes requests on and notes them. Set its `status` to spoil the answers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Relay) as relay:
        relay.service, relay.requests, relay.status = service, [], None
        relay.url = f"http://127.0.0.1:{relay.server_port}"
        threading.Thread(target=relay.serve_forever, args=[0.05]).start()
        try:
            yield relay
        finally:
            relay.shutdown()


def copy_of_example(folder, service_url):
    """The `cwd` and `env` in which to run oTree's commands."""
    programs = Path(os.environ.get("NEXTMOVE_TEST_OTREE", ROOT / ".venv-otree"), "bin").resolve()
    if not (programs / "otree").exists():
        unavailable("oTree is not installed in .venv-otree or $NEXTMOVE_TEST_OTREE")
    path = os.pathsep.join([str(programs), *os.get_exec_path()])
    settings = {"PATH": path, "NEXTMOVE_URL": service_url, "NEXTMOVE_TIMEOUT": "60"}
    project = shutil.copytree(ROOT / "examples/otree", folder / "my-study")
    return {"cwd": project, "env": os.environ | settings}


def rows_of(export):
    return list(csv.DictReader(export.lstrip("\ufeff").splitlines()))


@dataclass
class Session:
    http: httpx.Client
    code: str
    participants: list[str]

    def link(self, participant):
        return f"{self.http.base_url}/InitializeParticipant/{participant}"

    def make_overdue(self, participant):
        """As if their time had passed without a word."""
        self.http.post(f"/api/participant_vars/{participant}", json={"vars": {"due": 0}})

    def export(self, kind="app"):
        query = {"app": "repeated_game", "session_code": self.code}
        return self.http.get(f"/api/export_{kind}", params=query).raise_for_status().text

    def rows(self, participant):
        return [row for row in rows_of(self.export()) if row["participant.code"] == participant]


@dataclass
class Study:
    http: httpx.Client
    log_file: Path
    time_out: dict
    """The form with which oTree's own bots let a page time out."""

    def create(self, size, name="prisoner", **settings):
        request = {"session_config_name": name, "num_participants": size}
        request["modified_session_config_fields"] = settings
        code = self.http.post("/api/sessions", json=request).raise_for_status().json()["code"]
        found = self.http.post(f"/api/get_session/{code}", json={}).json()["participants"]
        return Session(self.http, code, [participant["code"] for participant in found])

    def is_up(self):
        with suppress(httpx.TransportError):
            return self.http.get("/login").is_success
        return False


@contextmanager
def running_study(folder, service_url):
    place, port = copy_of_example(folder, service_url), free_port()
    place["env"] |= {
        "OTREE_ADMIN_PASSWORD": PASSWORD,
        "OTREE_SECRET_KEY": "s",
        "OTREE_REST_KEY": "r",
    }
    page = (DOCS / "platforms.md").read_text(encoding="utf-8")
    command = re.search(r"^.* otree prodserver 127\.0\.0\.1:(?=8000$)", page, re.MULTILINE)[0]
    code = run("python", "-c", "import otree.common as c; print(c.ADMIN_SECRET_CODE)", **place)
    options = {"timeout": 120, "trust_env": False, "headers": {"otree-rest-key": "r"}}
    with (
        (folder / "log").open("w") as log,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", follow_redirects=True, **options) as http,
        subprocess.Popen(
            f"{command}{port}", shell=True, stdout=log, stderr=log, process_group=0, **place
        ) as process,
    ):
        try:
            time_out = {"timeout_happened": "1", "admin_secret_code": code.strip()}
            study = Study(http, Path(log.name), time_out)
            eventually(study.is_up)
            yield study
        finally:
            os.killpg(process.pid, signal.SIGKILL)  # with its time-out worker
