import json
import re
import shutil
import socket
import subprocess

import pytest

from tests.support.node import EXAMPLE, node, nowhere, packages
from tests.support.pages import DOCS
from tests.support.programs import program
from tests.support.scripted import scripted_server

SAME_AS_SERVED = """
    import type { Routes } from "./client.ts";
    import type { Routes as Served } from "./served.ts";

    // Unlike assignment, this tells types apart by an optional field too.
    type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2
      ? true
      : false;
    const isCurrent: Same<Routes, Served> = true;
"""
MISTAKES = """
    import { Client } from "./client.ts";

    const client = new Client();
    // @ts-expect-error
    client.post("/predict-moves", {});
    // @ts-expect-error
    client.post("/predict-move", { histroy: {} });
    // @ts-expect-error
    client.post("/recommend-move", { objective: "spite" });
    // @ts-expect-error
    (await client.post("/assign-cluster", {})).move;
"""


@pytest.fixture
def copy(tmp_path):
    """A folder with the two files that users copy, and nothing else."""
    for name in ("client.ts", "types.ts"):
        shutil.copy(EXAMPLE / name, tmp_path)
    return tmp_path


def type_errors(folder, **sources):
    for name in ("tsconfig.json", "package.json"):
        shutil.copy(EXAMPLE / name, folder)
    for name, source in sources.items():
        (folder / f"{name}.ts").write_text(source, encoding="utf-8")
    tsc = [program("node"), packages() / ".bin/tsc", "--typeRoots", packages() / "@types"]
    done = subprocess.run(tsc, cwd=folder, capture_output=True, text=True)
    assert bool(done.returncode) == bool(done.stdout), done.stderr
    return done.stdout


def documented_code():
    page = (DOCS / "platforms.md").read_text(encoding="utf-8")
    return re.search(r"^```ts\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[1]


def outcome(url, call='post("/predict-move", {})', **options):
    """The call's answer, or its error's fields."""
    script = f"""
        import {{ Client }} from "./client.ts";
        const client = new Client({json.dumps({"url": url, "timeoutMs": 60_000, **options})});
        console.log(JSON.stringify(await client.{call}.catch((e) => ({{ ...e, name: e.name }}))));
    """
    return json.loads(node("--eval", script, url=url))


def test_the_types_are_those_of_the_served_openapi_document(server, copy):
    packages()
    node("write-types.mjs", server.url, copy / "served.ts", url=server.url)
    errors = type_errors(copy, same=SAME_AS_SERVED)
    assert errors == "", "run `npm run types -- URL` in examples/javascript"
    served = (copy / "served.ts").read_text(encoding="utf-8")
    assert "same.ts" in type_errors(copy, served=served.replace("  noise?:", "  static?:"))


def test_real_answers_and_the_documented_code_fit_the_types_and_mistakes_do_not(server, copy):
    real = 'import type { NamedGame, Routes } from "./client.ts";\n'
    for path, methods in server.http.get("/docs.json").json()["paths"].items():
        if post := methods.get("post"):
            request = post["requestBody"]["content"]["application/json"]["example"]
            answer = server.http.post(path, json=request).raise_for_status().text
            real += f'({json.dumps(request)}) satisfies Routes["{path}"]["request"];\n'
            real += f'({answer}) satisfies Routes["{path}"]["answer"];\n'
    real += f"({json.dumps(outcome(server.url, 'games()'))}) satisfies Record<string, NamedGame>;"
    assert type_errors(copy, real=real, documented=documented_code(), mistakes=MISTAKES) == ""


def test_the_documented_code_runs_as_it_is(server, copy):
    patient = f'"{server.url}", timeoutMs: 60_000'
    code = documented_code().replace('"http://127.0.0.1:3000", timeoutMs: 500', patient)
    assert patient in code
    (copy / "main.ts").write_text(code, encoding="utf-8")
    printed = node("main.ts", url=server.url, cwd=copy)
    assert re.fullmatch(r"(rock|paper|scissors) 0\.\d+\np7\n", printed)


def test_a_mistake_is_a_rejection_that_names_its_field(server):
    error = outcome(server.url, 'post("/recommend-move", { skill: 2 })')
    assert (error["name"], error["status"], error["field"]) == ("RejectedError", 422, "skill")


def test_nan_is_never_sent_as_null():
    assert outcome(nowhere(), 'post("/recommend-move", { skill: NaN })')["name"] == "RangeError"


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        ((503, b"{}"), "UnavailableError"),
        ((429, b""), "UnavailableError"),
        ((200, b"<html>"), "UnavailableError"),
        ((413, b"<html>"), "RejectedError"),
    ],
)
def test_it_sends_its_key_under_a_prefix_and_tells_an_outage_from_a_refusal(reply, name):
    with scripted_server() as scripted:
        scripted.reply = reply
        assert outcome(f"{scripted.url}/games/", apiKey="secret")["name"] == name
    assert scripted.seen[0][1:] == ("/games/predict-move", "Bearer secret")


def test_a_silent_service_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert outcome(url, timeoutMs=50)["name"] == "UnavailableError"


def test_the_lock_file_holds_no_download_address():
    locked = json.loads((EXAMPLE / "package-lock.json").read_bytes())["packages"]
    assert [name for name, package in locked.items() if "resolved" in package] == []
