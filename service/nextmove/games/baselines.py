"""The textbook models of one-shot play, by the names that answers give them.

Each takes games of one shape and its fitted parameters, and gives their Play, which is NaN for a
game that is too costly to solve. A precision applies to payoffs that run from 0 to 1, so no
baseline depends on the currency.
"""

from collections.abc import Callable, Sequence

from nextmove.games.cognitive_hierarchy import cognitive_hierarchy
from nextmove.games.level_k import level_k, uniform
from nextmove.games.logit_qre import logit_qre
from nextmove.games.matrix_game import MatrixGame, Play, stacked_payoffs
from nextmove.games.nash import nash
from nextmove.games.scaling import Scaling, scaled

BASELINES: dict[str, Callable[..., Play]] = {
    "uniform": uniform,
    "nash": nash,
    "level_k": level_k,
    "logit_qre": logit_qre,
    "cognitive_hierarchy": cognitive_hierarchy,
}

_WITH_A_PRECISION = ("logit_qre", "cognitive_hierarchy")


def games_for(games: Sequence[MatrixGame], scaling: Scaling) -> dict[str, Sequence[MatrixGame]]:
    """What each baseline reads: rescaled games if it has a precision, or else the true payoffs."""
    rescaled = list(map(MatrixGame, scaled(stacked_payoffs(games), scaling)[0]))
    return {name: rescaled if name in _WITH_A_PRECISION else games for name in BASELINES}


def solve_baselines(
    games: Sequence[MatrixGame], parameters: dict[str, dict[str, float]], scaling: Scaling
) -> dict[str, Play]:
    """Each baseline's play in games of one shape."""
    inputs = games_for(games, scaling)
    return {name: solve(inputs[name], **parameters[name]) for name, solve in BASELINES.items()}
