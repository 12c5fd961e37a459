"""The game being played, and the conditions of one decision in it."""

from math import nan
from typing import NamedTuple

import numpy as np

from nextmove.errors import InvalidInputError
from nextmove.repeated.requests import Game


class DilemmaRules(NamedTuple):
    """A game as numbers, with NaN for what is not known."""

    R: float = nan
    S: float = nan
    T: float = nan
    P: float = nan
    continuation: float = nan
    rounds: float = nan
    noise: float = nan
    endowment: float = 0.0
    living_cost: float = 0.0


MODES = {
    "classic": DilemmaRules(R=2.6, S=0.0, T=4.6, P=0.0),
    "dissipative": DilemmaRules(R=2.6, S=0.0, T=4.6, P=0.0, endowment=5.0, living_cost=3.0),
}
"""The short-memory paper's two games. Payoffs are before the living cost of a round."""

CONTEXT = ("accumulated_payoff", "neighbors", "time_resource")
CONDITIONS = np.dtype([(name, "f8") for name in (*DilemmaRules._fields, *CONTEXT)])
"""The rules and the player's context, as the kernels take them."""


def rules_of(game: Game, field: str = "game") -> DilemmaRules:
    """The mode's rules, if any, overridden by whatever `game` states itself."""
    if game.continuation is not None and game.rounds:
        raise InvalidInputError("give `continuation` or `rounds`, not both", f"{field}.rounds")
    stated = game.stated()
    numbers = {name: stated[name] for name in DilemmaRules._fields if name in stated}
    return MODES.get(game.mode or "", DilemmaRules())._replace(
        **numbers, **stated.get("payoffs", {})
    )
