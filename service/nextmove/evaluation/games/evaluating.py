"""`nextmove evaluate` for one-shot games: the model beside the textbook ones, on a user's games."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nextmove.bundles.bundle import Bundle
from nextmove.evaluation.games import scores
from nextmove.evaluation.games.scores import METRICS, MODEL, TITLES, Predictions
from nextmove.evaluation.metrics import Estimate, calibration_bins
from nextmove.evaluation.report.section import Cell, Plot, Section, Series, Table
from nextmove.files.games.observations import Observation, distinct_games
from nextmove.files.games.reading import read_observations
from nextmove.inference.runtime import Runtime
from nextmove.oneshot.model import OneShotModel


def evaluate_games(paths: Sequence[Path], bundle: Bundle) -> dict[str, Any]:
    """The scores of the model and of each baseline, as `evaluate --json` prints them."""
    observations, model = read_observations(paths), OneShotModel(bundle, Runtime())
    predicted = {MODEL: scores.predict(model.play, observations)}
    predicted |= scores.predict_baselines(model.entry.baselines, observations)
    solved = {name: p for name, p in predicted.items() if not np.isnan(np.concatenate(p)).any()}
    games = distinct_games(observations)
    return {
        "model": model.version,
        "games": int(games.max()) + 1,
        "observed_roles": len(observations),
        "scores": {
            name: {
                metric: estimate._asdict()
                for metric, estimate in scores.with_intervals(p, observations, games).items()
            }
            for name, p in solved.items()
        },
        "baselines_left_out": [name for name in predicted if name not in solved],
        "calibration": _calibration(predicted[MODEL], observations),
    }


def evaluation_section(result: dict[str, Any]) -> Section:
    """What `evaluate_games` found, for a terminal or a page."""
    rows: list[list[Cell]] = [
        [TITLES[name], *(Estimate(**measured[metric]) for metric in METRICS)]
        for name, measured in result["scores"].items()
    ]
    left_out = [f" {TITLES[name]} is too costly to solve." for name in result["baselines_left_out"]]
    x, y = ([each[axis] for each in result["calibration"]] for axis in ("predicted", "observed"))
    return Section(
        title="One-shot games",
        text=f"Bundle {result['model']}. Observed roles: {result['observed_roles']:,}. Distinct "
        f"games: {result['games']:,}. The textbook models have the bundle's parameters."
        + "".join(left_out),
        tables=[
            Table(
                caption="Scores, with 95% intervals from resampling games",
                columns=["Model", *METRICS.values()],
                rows=rows,
            )
        ],
        plots=[predicted_against_observed("Calibration", [Series(label=MODEL, x=x, y=y)])],
    )


def predicted_against_observed(title: str, series: Sequence[Series]) -> Plot:
    """A scatter plot of actions' shares, on which a perfect model lies along the diagonal."""
    return Plot(
        kind="scatter",
        title=title,
        x_label="Predicted share of an action",
        y_label="Observed share",
        series=series,
        diagonal=True,
    )


def _calibration(predicted: Predictions, observations: Sequence[Observation]) -> list[dict]:
    observed = np.concatenate([each.frequencies for each in observations])
    return calibration_bins(np.concatenate(predicted), observed, "actions")
