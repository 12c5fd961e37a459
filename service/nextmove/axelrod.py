"""Two players for the Axelrod library, which run the models in process.

They need the `axelrod` extra. Axelrod resets a player before each match, so neither remembers one.
"""

from enum import Enum
from functools import cache
from math import inf
from pathlib import Path
from traceback import walk_stack
from typing import Any, ClassVar

import axelrod
import numpy as np

from nextmove.errors import InvalidInputError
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
        "stochastic": True,
        "makes_use_of": {"game", "length"},
        "long_run_time": False,
        "inspects_source": False,
        "manipulates_source": False,
        "manipulates_state": False,
    }

    def __init__(
        self, continuation: float | None, models: str | Path | None, actions: type[Enum] | None
    ) -> None:
        super().__init__()
        self.continuation = continuation
        self.models = models
        self.actions = actions or axelrod.Action

    def _game(self, person: axelrod.Player, partner: axelrod.Player) -> dict[str, Any]:
        """The match's game, from the side of the player whom the model takes for the person."""
        told = self.match_attributes
        game = {**self._payoffs(told["game"], person, partner), "noise": float(told["noise"])}
        if len(self.history) < told["length"] < inf:
            game["rounds"] = int(told["length"])
        elif self.continuation is not None:
            game["continuation"] = self.continuation
        return game

    def _payoffs(
        self, stage: axelrod.AsymmetricGame, person: axelrod.Player, partner: axelrod.Player
    ) -> dict[str, Any]:
        row, col = np.asarray(stage.A, float), np.asarray(stage.B, float)
        if row.shape != (len(self.actions),) * 2:
            shape = "×".join(map(str, row.shape))
            raise InvalidInputError(f"the game is {shape}: pass an Enum of its moves as `actions`")
        is_symmetric = np.array_equal(row, col.T)
        if is_symmetric and self.actions is axelrod.Action:
            return {"payoffs": dict(zip("RSTP", row.ravel().tolist(), strict=True))}
        labels = [self.actions(index).name for index in range(len(row))]
        return {
            "row_payoffs": row.tolist(),
            "col_payoffs": col.tolist(),
            "row_actions": labels,
            "col_actions": labels,
            "role": "row" if is_symmetric else _role(person, partner),
        }

    def _draw_seed(self) -> int:
        if not hasattr(self, "_random"):  # Only a Match seeds its players.
            self.set_seed(None)
        return int(self._random.random_seed_int())


class HumanLike(_ModelPlayer):
    """Draws each move from the model's prediction of what a person would do in its place.

    Args:
        cluster: Plays as a member of this cluster. Without one, each match draws a new person
            from the whole population: the early moves settle what kind of person it is.
        continuation: The chance of another round, where the match has no known length.
            Axelrod does not tell its players `prob_end`.
        models: A bundle folder, in place of the shipped one.
        actions: An Enum of the game's moves, with values from 0, where they are not C and D.
    """

    name = "Human-like"

    def __init__(
        self,
        cluster: str | None = None,
        continuation: float | None = None,
        models: str | Path | None = None,
        actions: type[Enum] | None = None,
    ) -> None:
        super().__init__(continuation, models, actions)
        self.cluster = cluster
        self.chosen: list[str] = []

    def strategy(self, opponent: axelrod.Player) -> Enum:
        realized = _labels(self)
        # Moves that it did not choose, as under a transformer that opens for it, stand as its own.
        self.chosen = self.chosen[: len(realized)] + realized[len(self.chosen) :]
        history = {"player": self.chosen, "partner": _labels(opponent)}
        if realized != self.chosen:
            history["player_realized"] = realized
        forced = {} if self.cluster is None else {"cluster": self.cluster}
        answer = _predictor(self.models).predict_move(
            forced, game=self._game(self, opponent), history=history, seed=self._draw_seed()
        )
        self.chosen.append(answer["sampled_move"])
        return self.actions[answer["sampled_move"]]


class AdaptiveBot(_ModelPlayer):
    """Takes its opponent for a person, and plays what /recommend-move advises against them.

    Args:
        objective: `own_payoff`, `joint_payoff` or, in a dilemma, `cooperation`.
        continuation: The chance of another round, where the match has no known length.
            Axelrod does not tell its players `prob_end`, so the default is to assume 0.9.
        models: A bundle folder, in place of the shipped one.
        actions: An Enum of the game's moves, with values from 0, where they are not C and D.
        skill: From 0, a weak but plausible opponent, to 1, the default.
    """

    name = "Adaptive Bot"

    def __init__(
        self,
        objective: Objective = "own_payoff",
        continuation: float | None = None,
        models: str | Path | None = None,
        actions: type[Enum] | None = None,
        skill: float | None = None,
    ) -> None:
        continuation = _ASSUMED_CONTINUATION if continuation is None else continuation
        super().__init__(continuation, models, actions)
        self.objective = objective
        self.skill = 1 if skill is None else skill

    def strategy(self, opponent: axelrod.Player) -> Enum:
        answer = _predictor(self.models).recommend_move(
            game=self._game(opponent, self),
            history={"human": _labels(opponent), "bot": _labels(self)},
            objective=self.objective,
            skill=self.skill,
            seed=self._draw_seed(),
        )
        return self.actions[answer["move"]]


def _labels(player: axelrod.Player) -> list[str]:
    return [action.name for action in player.history]


def _role(player: axelrod.Player, opponent: axelrod.Player) -> str:
    """The side that `player` is on.

    Axelrod scores a match's first player as the row, but tells neither player which it is. A
    tournament puts one player on both sides, so only the Match that is asking can say.
    """
    for frame, _ in walk_stack(None):
        if isinstance(match := frame.f_locals.get("self"), axelrod.Match):
            first, second = match.players
            # One of the two may be a member of a meta-player's team, and in neither seat.
            return "row" if player is first or opponent is second else "col"
    raise InvalidInputError("an asymmetric game must be played in an axelrod.Match or Tournament")
