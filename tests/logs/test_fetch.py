import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from typer.testing import CliRunner

from nextmove.cli import app
from nextmove.errors import NextmoveError
from nextmove_training.datasets import fetch

CONTENT = b"match,round\n1,1\n"
STUDY = fetch.DataFile(
    "repeated", "lab/study/abc", "data/moves.csv", hashlib.sha256(CONTENT).hexdigest()
)


@pytest.fixture
def upstream(tmp_path):
    """The file that a local server offers."""
    path = tmp_path / "upstream" / STUDY.repository / STUDY.path
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    return path


@pytest.fixture
def run_fetch(tmp_path, upstream, monkeypatch):
    monkeypatch.setattr(fetch, "FILES", [STUDY])
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "upstream")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        command = ["data", "fetch", "--mirror", f"http://127.0.0.1:{server.server_port}"]
        env = {"NEXTMOVE_DATA": str(tmp_path / "data"), "no_proxy": "127.0.0.1"}
        yield lambda: CliRunner().invoke(app, command, env=env, catch_exceptions=False)
        server.shutdown()


def test_a_file_is_fetched_once(run_fetch, upstream, tmp_path):
    target = tmp_path / "data/repeated/moves.csv"
    assert str(target) in run_fetch().stdout
    upstream.unlink()
    assert run_fetch().exit_code == 0
    assert target.read_bytes() == CONTENT


def test_a_damaged_copy_is_fetched_again(run_fetch, tmp_path):
    run_fetch()
    (tmp_path / "data/repeated/moves.csv").write_bytes(b"damaged")
    run_fetch()
    assert (tmp_path / "data/repeated/moves.csv").read_bytes() == CONTENT


def test_a_changed_upstream_file_is_not_kept(run_fetch, upstream, tmp_path):
    upstream.write_bytes(b"changed")
    with pytest.raises(NextmoveError, match="SHA256"):
        run_fetch()
    assert not list((tmp_path / "data/repeated").iterdir())


def test_a_missing_upstream_file_is_named(run_fetch, upstream):
    upstream.unlink()
    with pytest.raises(NextmoveError, match=r"data/moves\.csv.*404"):
        run_fetch()


def test_the_default_folder_is_in_the_users_cache(tmp_path):
    assert fetch.data_folder(tmp_path) == tmp_path
    assert "nextmove" in fetch.data_folder().parts


@pytest.mark.parametrize("file", fetch.FILES, ids=lambda file: file.name)
def test_the_pins_are_those_of_the_studies(data_folder, file):
    assert hashlib.sha256((data_folder / file.name).read_bytes()).hexdigest() == file.sha256
