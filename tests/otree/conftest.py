import pytest

from tests.support.otree import relay_to, running_study


@pytest.fixture(scope="session")
def shared_relay(server):
    with relay_to(server) as running:
        yield running


@pytest.fixture(autouse=True)
def relay(shared_relay):
    shared_relay.requests, shared_relay.status = [], None
    return shared_relay


@pytest.fixture(scope="session")
def study(shared_relay, tmp_path_factory):
    with running_study(tmp_path_factory.mktemp("otree"), shared_relay.url) as running:
        yield running
