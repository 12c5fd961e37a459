import pytest
import torch

from nextmove.repeated.dilemma.features import NETWORK_WIDTH
from nextmove.repeated.dilemma.replay import move_inputs
from nextmove_training.dilemma.own_record import OwnRecord
from tests.support.play import match, validated


@pytest.fixture
def pull(predictor):
    """Where the record moves a network's answer of 0."""

    def pull(**request):
        features = torch.from_numpy(
            move_inputs(predictor.repeated.dilemma.prepare(validated(request))[1])[0]
        )
        return OwnRecord()(features[:, :NETWORK_WIDTH], torch.zeros(1, 1)).item()

    return pull


def cooperation(rounds):
    return match("C" * rounds, "C" * rounds)


@pytest.mark.parametrize(("moments", "share"), [(5, 1 / 8), (25, 1 / 3), (5000, 1 / 2)])
def test_the_records_share_grows_with_its_length(pull, moments, share):
    assert pull(history=cooperation(moments + 1)) == pytest.approx(share, abs=0.01)


def test_it_has_no_share_in_openings_and_endgames(pull):
    assert pull(earlier=[cooperation(3)] * 50) < 0.01
    assert pull(history=cooperation(190), game={"rounds": 200}) < 0.01
    assert pull(history=cooperation(170), game={"rounds": 200}) > 0.4
