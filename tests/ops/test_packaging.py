"""Each way of shipping the project serves from an empty folder, with the checkout out of reach.

The environments borrow this one's libraries, so that nothing is downloaded.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from nextmove.api.http.routes import ROUTES
from nextmove.api.workers.responder import Responder
from nextmove.compiling.folders import BESIDE_THE_CODE, kernel_folders
from tests.support.programs import program, run
from tests.support.server import running_server

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PIN_FILES = ["constraints.txt", "deploy/requirements.txt"]
PACKAGE = ROOT / "service/nextmove"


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
    """An environment with every library but nextmove."""
    venv.create(tmp_path / "env", symlinks=True)
    [site_packages] = tmp_path.glob("env/lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "env/bin/python"
    assert subprocess.run([python, "-Ic", "import nextmove"], capture_output=True).returncode
    return python


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "empty").mkdir()
    return tmp_path / "empty"


def install(python, requirement):
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", "--no-compile", *options, requirement)
    return python.with_name("nextmove")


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
    assert_serves([install(python, wheel), "serve"], empty, predictor)
    [site_packages] = tmp_path.glob("env/lib/*/site-packages")
    packages = {path.parent.name for path in site_packages.glob("*/__init__.py")}
    assert packages == {"nextmove", "nextmove_models", "nextmove_training"}


def test_an_install_from_git_serves(clone, python, empty, predictor):
    assert_serves([install(python, f"git+{clone.as_uri()}"), "serve"], empty, predictor)


def test_a_bento_serves_where_nextmove_is_not_installed(clone, python, empty, tmp_path, predictor):
    env = {"BENTOML_HOME": str(tmp_path / "store"), "BENTOML_DO_NOT_TRACK": "true"}
    run(python, "-m", "bentoml", "build", cwd=clone, env=os.environ | env)
    [installs] = tmp_path.glob("store/bentos/nextmove/*/env/python/requirements.txt")
    assert pins(installs) == pins("deploy/requirements.txt")
    assert_serves([python, "-m", "bentoml", "serve", "nextmove:latest"], empty, predictor, **env)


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
    ("file", "extras"),
    [("constraints.txt", list(PROJECT["optional-dependencies"])), ("deploy/requirements.txt", [])],
)
def test_every_dependency_is_pinned(file, extras):
    wanted = [line for extra in extras for line in PROJECT["optional-dependencies"][extra]]
    versions = dict(pins(file))
    for needed in map(Requirement, PROJECT["dependencies"] + wanted):
        version = versions.get(canonicalize_name(needed.name))
        assert version, f"{needed} is not in {file}: run make pins"
        assert version in needed.specifier, f"{file} has {version} for {needed}: run make pins"


def test_serving_installs_no_training_library():
    serving = pins("deploy/requirements.txt")
    assert serving <= pins("constraints.txt")
    assert not dict(serving).keys() & {"torch", "scikit-learn", "scipy", "onnx"}
