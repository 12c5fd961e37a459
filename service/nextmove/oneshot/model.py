"""How people play one-shot games, from validated requests to answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.features import feature_selector
from nextmove.bundles.manifest import OneShotEntry, SizeClass
from nextmove.errors import BundleError
from nextmove.games.baselines import BASELINES
from nextmove.games.best_response import best_responses
from nextmove.games.matrix_game import MatrixGame, runs_of_one_shape, stacked_payoffs
from nextmove.inference.runtime import Runtime
from nextmove.inference.sessions import Feeds
from nextmove.oneshot.blend import TEXTBOOK_MODEL, PlayPredictor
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
        graph = runtime.load("oneshot", bundle.file(entry, "graph"))
        fallback = entry.baselines[TEXTBOOK_MODEL]
        select = feature_selector(entry.features, FEATURES)

        def run_net(feeds: Feeds) -> list[np.ndarray]:
            return graph.run(feeds | {"features": select(feeds["features"])})

        self.play = PlayPredictor(run_net, entry.prior, fallback, entry.sizes)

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
        if (size := self.play.size_class(games[0].shape)).observed < _WELL_OBSERVED:
            for request, answer in zip(requests, answers, strict=True):
                answer["notes"].append(_unfamiliar(size, request))
        if asking := [i for i, request in enumerate(requests) if request.get("baselines")]:
            self._add_baselines([answers[i] for i in asking], [games[i] for i in asking])
        return answers

    def _add_baselines(self, answers: list[Any], games: list[MatrixGame]) -> None:
        for name, baseline in BASELINES.items():
            rows, cols = baseline(games, **self.entry.baselines[name])
            for answer, row, col in zip(answers, rows, cols, strict=True):
                solved = answer.setdefault("baselines", {})
                if np.isnan(row[0]):
                    answer["notes"].append(_left_out(name))
                else:
                    solved[name] = {"row": row.tolist(), "col": col.tolist()}


def oneshot_entry(bundle: Bundle) -> OneShotEntry:
    """The manifest's entry for one-shot games. Raises BundleError if it has none."""
    entry = bundle.manifest.oneshot
    if entry is None:
        raise BundleError("the bundle has no model of one-shot games")
    return entry


def _response(index: int, labels: list[str] | None, value: float) -> BestResponse:
    return {"index": index, "label": labels[index] if labels else None, "expected_payoff": value}


def _unfamiliar(size: SizeClass, request: DistributionRequest) -> Note:
    return outside_training(
        "nfg" if "nfg" in request else "row_payoffs",
        f"the model has seen few games of about this size ({size.observed} roles), so "
        f"{size.shares[-1]:.0%} of the answer comes from the cognitive hierarchy",
    )


def _left_out(name: str) -> Note:
    message = f"{name} is left out: this game needs more work than one request may take"
    return {"code": BASELINE_LEFT_OUT, "field": "baselines", "message": message}
