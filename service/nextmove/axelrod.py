"""Two players for the Axelrod library, which run the models in process.

They need the `axelrod` extra. Axelrod resets a player before each match, so neither remembers one.
"""

from functools import cache
from math import inf
from pathlib import Path
from typing import Any, ClassVar

import axelrod

from nextmove.predictor import Predictor
from nextmove.repeated.planning.schema import Objective

_ASSUMED_CONTINUATION = 0.9


@cache
def _predictor(models: str | Path | None) -> Predictor:
    """Kept outside the players, which Axelrod builds afresh for each match and pickles."""
    return Predictor(models, device="cpu")


class _ModelPlayer(axelrod.Player):
    classifier: ClassVar[dict[str, Any]] = {
        "memory_depth": inf,
        # Said of the bot too: Axelrod caches deterministic matches by the players' names alone,
        # and would replay them for another objective, game or length.
        "stochastic": True,
        "makes_use_of": {"game", "length"},
        "long_run_time": False,
        "inspects_source": False,
        "manipulates_source": False,
        "manipulates_state": False,
    }

    def __init__(self, continuation: float | None, models: str | Path | None) -> None:
        super().__init__()
        self.continuation = continuation
        self.models = models

    def _game(self) -> dict[str, Any]:
        told = self.match_attributes
        payoffs = dict(zip("RPST", map(float, told["game"].RPST()), strict=True))
        game = {"payoffs": payoffs, "noise": float(told["noise"])}
        if len(self.history) < told["length"] < inf:
            game["rounds"] = int(told["length"])
        elif self.continuation is not None:
            game["continuation"] = self.continuation
        return game


class HumanLike(_ModelPlayer):
    """Draws each move from the model's prediction of what a person would do in its place.

    Args:
        cluster: Plays as a member of this cluster. Without one, each match draws a new person
            from the whole population: the early moves settle what kind of person it is.
        continuation: The chance of another round, where the match has no known length.
            Axelrod does not tell its players `prob_end`.
        models: A bundle folder, in place of the shipped one.
    """

    name = "Human-like"

    def __init__(
        self,
        cluster: str | None = None,
        continuation: float | None = None,
        models: str | Path | None = None,
    ) -> None:
        super().__init__(continuation, models)
        self.cluster = cluster
        self.chosen = ""

    def strategy(self, opponent: axelrod.Player) -> axelrod.Action:
        realized = _letters(self)
        # Moves that it did not choose, as under a transformer that opens for it, stand as its own.
        self.chosen = self.chosen[: len(realized)] + realized[len(self.chosen) :]
        history = {"player": self.chosen, "partner": _letters(opponent)}
        if realized != self.chosen:
            history["player_realized"] = realized
        forced = {} if self.cluster is None else {"cluster": self.cluster}
        answer = _predictor(self.models).predict_move(forced, game=self._game(), history=history)
        action = self._random.random_choice(answer["p_cooperate"])
        self.chosen += str(action)
        return action


class AdaptiveBot(_ModelPlayer):
    """Takes its opponent for a person, and plays what /recommend-move advises against them.

    Args:
        objective: `own_payoff`, `joint_payoff` or `cooperation`.
        continuation: The chance of another round, where the match has no known length.
            Axelrod does not tell its players `prob_end`, so the default is to assume 0.9.
        models: A bundle folder, in place of the shipped one.
    """

    name = "Adaptive Bot"

    def __init__(
        self,
        objective: Objective = "own_payoff",
        continuation: float | None = None,
        models: str | Path | None = None,
    ) -> None:
        super().__init__(_ASSUMED_CONTINUATION if continuation is None else continuation, models)
        self.objective = objective

    def strategy(self, opponent: axelrod.Player) -> axelrod.Action:
        answer = _predictor(self.models).recommend_move(
            game=self._game(),
            history={"human": _letters(opponent), "bot": _letters(self)},
            objective=self.objective,
        )
        return axelrod.Action.from_char(answer["move"])


def _letters(player: axelrod.Player) -> str:
    return "".join(["C" if action is axelrod.Action.C else "D" for action in player.history])
