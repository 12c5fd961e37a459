import numpy as np
import pytest

from nextmove.evaluation.games.scores import scores
from tests.support.games import random_games
from tests.support.observations import observed


@pytest.mark.parametrize(
    ("predicted", "chosen", "credit"),
    [
        ([0.6, 0.3, 0.1], [0.5, 0.4, 0.1], 1),
        ([0.6, 0.3, 0.1], [0.2, 0.4, 0.4], 0),
        ([1 / 3, 1 / 3, 1 / 3], [0.5, 0.4, 0.1], 1 / 3),
        ([0.6, 0.3, 0.1], [0.4, 0.4, 0.2], 1 / 2),
        ([0.4, 0.4, 0.2], [0.2, 0.4, 0.4], 1 / 4),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_accuracy_shares_the_credit_for_a_tie(predicted, chosen, credit, order):
    observations = observed(random_games(1, (3, 3)), [np.array(chosen[::order])])
    accuracy = scores([np.array(predicted[::order])], observations)["accuracy"]
    assert accuracy == pytest.approx(credit)
