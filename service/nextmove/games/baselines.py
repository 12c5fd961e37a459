"""The textbook models of one-shot play, by the names that answers give them.

Each takes games of one shape and its fitted parameters, and gives their Play, which is NaN for a
game that is too costly to solve. A precision applies to payoffs that run from 0 to 1, so no
baseline depends on the currency.
"""

from collections.abc import Callable

from nextmove.games.cognitive_hierarchy import cognitive_hierarchy
from nextmove.games.level_k import level_k, uniform
from nextmove.games.logit_qre import logit_qre
from nextmove.games.matrix_game import Play
from nextmove.games.nash import nash

BASELINES: dict[str, Callable[..., Play]] = {
    "uniform": uniform,
    "nash": nash,
    "level_k": level_k,
    "logit_qre": logit_qre,
    "cognitive_hierarchy": cognitive_hierarchy,
}
