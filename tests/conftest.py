import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.server import running_server

# Tests run side by side, and threads that wait by spinning would starve one another.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data_folder():
    """The public studies, laid out as `nextmove data fetch` leaves them."""
    if not os.environ.get("NEXTMOVE_DATA"):
        pytest.skip("set NEXTMOVE_DATA to run the tests on real data")
    return Path(os.environ["NEXTMOVE_DATA"])


@pytest.fixture(scope="session")
def server():
    """`nextmove serve` with one worker and the default settings."""
    with running_server() as running:
        yield running


@pytest.fixture(scope="session")
def predictor():
    from nextmove import Predictor

    return Predictor()
