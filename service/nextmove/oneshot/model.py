"""How people play one-shot games, from validated requests to answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nextmove.errors import BundleError
from nextmove.models.bundle import Bundle
from nextmove.models.manifest import OneShotEntry, SizeClass
from nextmove.models.runtime import Runtime
from nextmove.oneshot.baselines import BASELINES
from nextmove.oneshot.best_response import best_responses
from nextmove.oneshot.chooser import TEXTBOOK_MODEL, Chooser
from nextmove.oneshot.features import FEATURES
from nextmove.oneshot.game import Game, runs_of_one_shape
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
        # `run` is looked up at each call, so that the GPU check can put a stopwatch on it.
        self.chooser = Chooser(lambda feeds: graph.run(feeds), entry.prior, fallback, entry.sizes)

    def predict(self, requests: Sequence[DistributionRequest]) -> list[DistributionAnswer]:
        games = games_of(requests)
        answers: list[Any] = [None] * len(games)
        for run in runs_of_one_shape([game.shape for game in games]):
            answered = self._answer([requests[i] for i in run], [games[i] for i in run])
            for position, answer in zip(run, answered, strict=True):
                answers[position] = answer
        return answers

    def _answer(
        self, requests: list[DistributionRequest], games: list[Game]
    ) -> list[DistributionAnswer]:
        payoffs = np.array([game[:2] for game in games], np.float64)
        play = self.chooser.both_roles(payoffs)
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
        if (size := self.chooser.size_class(games[0].shape)).observed < _WELL_OBSERVED:
            for request, answer in zip(requests, answers, strict=True):
                answer["notes"].append(_unfamiliar(size, request))
        if asking := [i for i, request in enumerate(requests) if request.get("baselines")]:
            self._add_baselines([answers[i] for i in asking], payoffs[asking])
        return answers

    def _add_baselines(self, answers: list[Any], payoffs: np.ndarray) -> None:
        for name, baseline in BASELINES.items():
            rows, cols = baseline(payoffs, **self.entry.baselines[name])
            for answer, row, col in zip(answers, rows, cols, strict=True):
                solved = answer.setdefault("baselines", {})
                if np.isnan(row[0]):
                    answer["notes"].append(_left_out(name))
                else:
                    solved[name] = {"row": row.tolist(), "col": col.tolist()}


def oneshot_entry(bundle: Bundle) -> OneShotEntry:
    entry = bundle.manifest.oneshot
    if entry is None:
        raise BundleError("the bundle has no model of one-shot games")
    if tuple(entry.features) != FEATURES:
        raise BundleError("the bundle's one-shot model reads features that this release lacks")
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
