"""Programs outside Python that some tests drive, such as Prometheus, nginx and a browser."""

import os
import shutil
import subprocess
import sysconfig
from contextlib import contextmanager

import pytest


def program(*names):
    """The path of the first of `names` that is installed."""
    # Debian keeps nginx in /usr/sbin.
    search = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path(), "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=search):
            return path
    return unavailable(f"{' or '.join(names)} is not installed")


def unavailable(reason):
    """Skip the test, or fail it where .ci/run has promised that everything is installed."""
    if os.environ.get("REQUIRE_PROGRAMS"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def run(*command, **options):
    """What `command` prints. It must succeed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@contextmanager
def in_background(*command):
    with subprocess.Popen(list(map(str, command))) as process:
        try:
            yield process
        finally:
            process.terminate()
