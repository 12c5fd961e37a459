"""Programs outside Python that some tests drive, such as Prometheus, nginx and a browser."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first of `names` that is installed."""
    search = os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])  # Debian keeps nginx there
    for name in names:
        if path := shutil.which(name, path=search):
            return path
    return unavailable(f"{' or '.join(names)} is not installed")


def unavailable(reason):
    """Skip the test, or fail it where .ci/run has promised that everything is installed."""
    if os.environ.get("REQUIRE_PROGRAMS"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
