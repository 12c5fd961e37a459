"""Each way of shipping the project serves from an empty folder, with the checkout out of reach.

The environments borrow this one's libraries, so that nothing is downloaded.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from nextmove.api.http.routes import ROUTES
from nextmove.api.workers.responder import Responder
from nextmove.compiling.folders import BESIDE_THE_CODE, kernel_folders
from tests.library.test_command import run_without
from tests.support.programs import program, run
from tests.support.server import running_server

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PIN_FILES = ["constraints.txt", "deploy/requirements.txt"]
PACKAGE = ROOT / "service/nextmove"
LEFT_OUT = set(re.findall(r"(?m)^[\w-]+", (ROOT / "deploy/left-out.txt").read_text()))


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of what git would keep of the working tree."""
    git, folder = program("git"), tmp_path_factory.mktemp("clone")
    names = run(git, "ls-files", "--cached", "--others", "--exclude-standard", "-z", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), names.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        run(git, *settings, *step, cwd=folder)
    return folder


@pytest.fixture
def python(tmp_path):
    """An environment with the serving image's libraries alone, and no nextmove."""
    venv.create(tmp_path / "env", symlinks=True)
    [site_packages] = tmp_path.glob("env/lib/*/site-packages")
    for name in served_files():
        (site_packages / name).symlink_to(Path(sysconfig.get_path("purelib"), name))
    python = tmp_path / "env/bin/python"
    for absent in ("nextmove", "polars", "matplotlib"):
        assert subprocess.run([python, "-Ic", f"import {absent}"], capture_output=True).returncode
    return python


def served_files():
    """What the image's pins put at the top of site-packages. Here ONNX Runtime may be the GPU's."""
    lines = map(Requirement, (ROOT / "deploy/requirements.txt").read_text().splitlines())
    names = {pin.name for pin in lines if not pin.marker or pin.marker.evaluate()} - {"onnxruntime"}
    tops = {file.parts[0] for name in names for file in distribution(name).files}
    return tops - {"..", "__pycache__"} | {"onnxruntime"}


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "empty").mkdir()
    return tmp_path / "empty"


def install(python, requirement):
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    prefix = ["--prefix", python.parents[1]]
    run(sys.executable, "-m", "pip", "install", "--no-compile", *options, *prefix, requirement)
    return [python, python.with_name("nextmove")]


def lend_kernels(copy, predictor):
    """Spare a copy of the package its compiling."""
    Responder(predictor).warm_up()
    shutil.copytree(next(kernel_folders()), copy / BESIDE_THE_CODE.relative_to(PACKAGE))


def assert_serves(command, folder, predictor, **env):
    [copy] = (path.parent for path in folder.parent.rglob("nextmove/predictor.py"))
    lend_kernels(copy, predictor)
    with running_server(command=command, cwd=folder, env=env) as server:
        for route in ROUTES.values():
            answer = server.http.post(route.path, json=route.example).raise_for_status().json()
            assert answer.get("items", [answer])[0]["model"] == predictor.manifest.version
        for page in ("/", "/docs", "/docs.json", "/model", "/metrics"):
            server.http.get(page).raise_for_status()
    assert not list(folder.iterdir())


def test_a_built_wheel_serves(clone, python, empty, tmp_path, predictor):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=clone)
    [wheel] = tmp_path.glob("*.whl")
    nextmove = install(python, wheel)
    assert_serves([*nextmove, "serve"], empty, predictor)
    for command in (["score", "--out", "out.csv"], ["evaluate"]):
        log = ROOT / "docs/examples/moves.csv"
        said = subprocess.run([*nextmove, *command, log], capture_output=True, text=True, cwd=empty)
        assert re.fullmatch(
            "error: this needs .*: the serving image leaves it out.*\n", said.stderr
        )
    [site_packages] = tmp_path.glob("env/lib/*/site-packages")
    packages = {path.parent.name for path in site_packages.glob("*/__init__.py")} - served_files()
    assert packages == {"nextmove", "nextmove_models", "nextmove_training"}


def test_an_install_from_git_serves(clone, python, empty, predictor):
    assert_serves([*install(python, f"git+{clone.as_uri()}"), "serve"], empty, predictor)


def test_a_bento_serves_where_nextmove_is_not_installed(clone, python, empty, tmp_path, predictor):
    env = {"BENTOML_HOME": str(tmp_path / "store"), "BENTOML_DO_NOT_TRACK": "true"}
    # BentoML would download uv if it found none, and `make` may have put its own out of the way.
    path = os.pathsep.join([*os.get_exec_path(), str(ROOT / ".venv-uv/bin")])
    run(python, "-m", "bentoml", "build", cwd=clone, env=os.environ | env | {"PATH": path})
    [installs] = tmp_path.glob("store/bentos/nextmove/*/env/python/requirements.txt")
    assert pins(installs) == pins("deploy/requirements.txt")
    recipe = (installs.parents[1] / "docker/Dockerfile").read_text()
    assert re.search("(?s)ENV BENTOML_CONTAINERIZED=true.*src/service.*main\\(\\)' compile", recipe)
    assert_serves([python, "-m", "bentoml", "serve", "nextmove:latest"], empty, predictor, **env)


BENTO_HOST = """
from bentoml._internal.configuration.containers import BentoMLContainer
from deploy.bento import service

service.inject_config()
print(BentoMLContainer.http.host.get())
"""


@pytest.mark.parametrize(("containerized", "host"), [("", "127.0.0.1"), ("true", "0.0.0.0")])
def test_only_in_a_container_does_a_bento_listen_to_other_machines(containerized, host):
    env = os.environ | {"BENTOML_CONTAINERIZED": containerized}
    assert run(sys.executable, "-c", BENTO_HOST, cwd=ROOT, env=env).strip() == host


@pytest.mark.parametrize("library", sorted(LEFT_OUT - {"onnxruntime-gpu"}))
def test_a_library_that_the_image_leaves_out_is_named_in_one_line(library, monkeypatch):
    with pytest.raises(SystemExit, match=f"needs {library}: the serving image leaves it out"):
        run_without(library, monkeypatch)


@pytest.mark.parametrize(
    ("system", "machine", "runtime"),
    [
        ("linux", "x86_64", "onnxruntime-gpu"),
        ("linux", "aarch64", "onnxruntime-gpu"),
        ("win32", "AMD64", "onnxruntime-gpu"),
        ("win32", "ARM64", "onnxruntime"),
        ("darwin", "arm64", "onnxruntime"),
        ("darwin", "x86_64", "onnxruntime"),
    ],
)
def test_each_platform_gets_one_runtime_and_the_gpu_build_if_it_exists(system, machine, runtime):
    platform = {"sys_platform": system, "platform_machine": machine}
    runtimes = [Requirement(line) for line in PROJECT["dependencies"] if "onnxruntime" in line]
    assert [each.name for each in runtimes if each.marker.evaluate(platform)] == [runtime]


@pytest.mark.parametrize(
    ("failing", "advice"),
    [([], "Install uv "), (["python3"], "Install uv "), (["uv"], "Install Python 3.14")],
)
def test_make_says_in_one_line_what_to_install(failing, advice, tmp_path):
    for name in ("Makefile", ".python-version", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tools := tmp_path / "bin").mkdir()
    (tools / "cat").symlink_to(program("cat"))
    for name in failing:
        (tools / name).write_text("#!/bin/sh\necho a long story >&2; exit 1")
        (tools / name).chmod(0o755)
    made = subprocess.run(
        [program("make")], cwd=tmp_path, env={"PATH": tools}, capture_output=True, text=True
    )
    [said] = (line for line in made.stderr.splitlines() if not line.startswith("make: ***"))
    assert (said.startswith(advice), made.stdout, made.returncode) == (True, "", 2)


def pins(file):
    found = map(Requirement, (ROOT / file).read_text().splitlines())
    return {(canonicalize_name(pin.name), str(pin.specifier).removeprefix("==")) for pin in found}


@pytest.mark.parametrize("file", PIN_FILES)
def test_pins_are_plain_versions_from_any_index(file):
    for line in (ROOT / file).read_text().splitlines():
        [pin] = Requirement(line).specifier
        assert pin.operator == "=="
        assert "+" not in pin.version


@pytest.mark.parametrize(
    ("file", "extras", "left_out"),
    [
        ("constraints.txt", list(PROJECT["optional-dependencies"]), set()),
        ("deploy/requirements.txt", [], LEFT_OUT),
    ],
)
def test_every_dependency_is_pinned(file, extras, left_out):
    wanted = [line for extra in extras for line in PROJECT["optional-dependencies"][extra]]
    versions = dict(pins(file))
    for needed in map(Requirement, PROJECT["dependencies"] + wanted):
        version = versions.get(canonicalize_name(needed.name))
        if needed.name in left_out:
            assert not version, f"{needed} is in {file}: run make pins"
            continue
        assert version, f"{needed} is not in {file}: run make pins"
        assert version in needed.specifier, f"{file} has {version} for {needed}: run make pins"


def test_serving_installs_no_training_library():
    serving = pins("deploy/requirements.txt")
    assert serving <= pins("constraints.txt")
    assert not dict(serving).keys() & {"torch", "scikit-learn", "scipy", "onnx", "pandas"}
