"""Running examples/javascript, and the npm packages that check it."""

import os

from tests.support.pages import DOCS
from tests.support.programs import program, run, unavailable
from tests.support.server import free_port

EXAMPLE = DOCS.parent / "examples/javascript"


def node(*arguments, url, cwd=EXAMPLE):
    """What Node prints, with `url` for the service."""
    settings = {"NEXTMOVE_URL": url, "NEXTMOVE_TIMEOUT": "60"}
    return run(program("node"), *arguments, cwd=cwd, env=os.environ | settings)


def nowhere():
    return f"http://127.0.0.1:{free_port()}"


def packages():
    if not (EXAMPLE / "node_modules").is_dir():
        unavailable("the npm packages are not installed: run `npm ci` in examples/javascript")
    return EXAMPLE / "node_modules"
