"""How people play one-shot games, from validated requests to answers."""

import math
from collections.abc import Sequence
from typing import Any

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.features import feature_selector
from nextmove.bundles.manifest import OneShotEntry, SizeClass
from nextmove.errors import BundleError
from nextmove.games.baselines import solve_baselines
from nextmove.games.best_response import best_responses
from nextmove.games.matrix_game import MatrixGame, Shape, runs_of_one_shape, stacked_payoffs
from nextmove.inference.runtime import Runtime
from nextmove.inference.sessions import Run
from nextmove.oneshot.blend import PlayPredictor
from nextmove.oneshot.features import FEATURES
from nextmove.oneshot.requests import games_of
from nextmove.oneshot.schema import BestResponse, DistributionAnswer, DistributionRequest
from nextmove.schema import Note, outside_training

BASELINE_LEFT_OUT = "baseline_left_out"

_WELL_OBSERVED = 50


class OneShotModel:
    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        self.version = bundle.manifest.version
        self.entry = entry = oneshot_entry(bundle)
        select = feature_selector(entry.features, FEATURES)

        def load(size: SizeClass) -> Run:
            graph = runtime.load(size.role("oneshot"), bundle.file(entry, size.role("graph")))
            return lambda feeds: graph.run(feeds | {"features": select(feeds["features"])})

        served = {size.net: size for size in entry.sizes}
        self.play = PlayPredictor(entry, {net: load(size) for net, size in served.items()})

    def predict(self, requests: Sequence[DistributionRequest]) -> list[DistributionAnswer]:
        """The answers of /predict-distribution."""
        games = games_of(requests)
        answers: list[Any] = [None] * len(games)
        for run in runs_of_one_shape([game.shape for game in games]):
            answered = self._answer([requests[i] for i in run], [games[i] for i in run])
            for position, answer in zip(run, answered, strict=True):
                answers[position] = answer
        return answers

    def _answer(
        self, requests: list[DistributionRequest], games: list[MatrixGame]
    ) -> list[DistributionAnswer]:
        payoffs = stacked_payoffs(games)
        play = self.play.both_roles(payoffs)
        results = [array.tolist() for array in (*play, *best_responses(payoffs, *play))]
        answers: list[DistributionAnswer] = [
            {
                "row": row,
                "col": col,
                "best_response": {
                    "row": _response(best[0], game.row_actions, values[0]),
                    "col": _response(best[1], game.col_actions, values[1]),
                },
                "model": self.version,
                "notes": [],
            }
            for game, row, col, best, values in zip(games, *results, strict=True)
        ]
        size = self.play.size_class(games[0].shape)
        if not is_familiar(games[0].shape, size, self.entry):
            for request, answer in zip(requests, answers, strict=True):
                answer["notes"].append(_unfamiliar(size, request))
        if asking := [i for i, request in enumerate(requests) if request.baselines]:
            self._add_baselines([answers[i] for i in asking], [games[i] for i in asking])
        return answers

    def _add_baselines(self, answers: list[Any], games: list[MatrixGame]) -> None:
        plays = solve_baselines(games, self.entry.baselines, self.entry.scaling)
        for name, (rows, cols) in plays.items():
            for answer, row, col in zip(answers, rows.tolist(), cols.tolist(), strict=True):
                solved = answer.setdefault("baselines", {})
                if math.isnan(row[0]):
                    answer["notes"].append(_left_out(name))
                else:
                    solved[name] = {"row": row, "col": col}


def oneshot_entry(bundle: Bundle) -> OneShotEntry:
    """The manifest's entry for one-shot games. Raises BundleError if it has none."""
    entry = bundle.manifest.oneshot
    if entry is None:
        raise BundleError("the bundle has no model of one-shot games")
    return entry


def is_familiar(shape: Shape, size: SizeClass, entry: OneShotEntry) -> bool:
    """Whether the model has seen many games of that `size`, or a user's own of that very shape."""
    return size.observed >= _WELL_OBSERVED or tuple(sorted(shape)) in entry.users_shapes


def _response(index: int, labels: list[str] | None, value: float) -> BestResponse:
    return {"index": index, "label": labels[index] if labels else None, "expected_payoff": value}


def _unfamiliar(size: SizeClass, request: DistributionRequest) -> Note:
    usual, symmetric = (f"{each[-1]:.0%}" for each in size.shares_by_symmetry)
    aside = "" if symmetric == usual else f" ({symmetric} if the game is symmetric)"
    return outside_training(
        "nfg" if request.nfg else "name" if request.name else "row_payoffs",
        f"the model has seen few games of about this size ({size.observed} roles), so "
        f"{usual} of the answer comes from the cognitive hierarchy{aside}",
    )


def _left_out(name: str) -> Note:
    message = f"{name} is left out: this game needs more work than one request may take"
    return {"code": BASELINE_LEFT_OUT, "field": "baselines", "message": message}
