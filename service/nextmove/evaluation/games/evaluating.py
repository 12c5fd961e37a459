"""`nextmove evaluate` for one-shot games: the model beside the textbook ones, on a user's games."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nextmove.evaluation.comparison import Losses, comparison_table, comparisons
from nextmove.evaluation.contenders import Contenders, bundles_in_words, titles, versions
from nextmove.evaluation.games import scores
from nextmove.evaluation.games.scores import METRICS, MODEL, TITLES, Predictions
from nextmove.evaluation.metrics import Estimate, calibration_bins
from nextmove.evaluation.report.calibration import binned_series
from nextmove.evaluation.report.section import Cell, Plot, Section, Series, Table
from nextmove.evaluation.report.words import counted
from nextmove.files.games.observations import Observation, distinct_games
from nextmove.files.games.reading import read_observations
from nextmove.inference.runtime import Runtime
from nextmove.oneshot.model import OneShotModel


def evaluate_games(paths: Sequence[Path], contenders: Contenders) -> dict[str, Any]:
    """The scores of each bundle and each baseline, as `evaluate --json` prints them."""
    observations = read_observations(paths)
    predicted, games = _predictions(observations, contenders), distinct_games(observations)
    solved = {name: p for name, p in predicted.items() if not np.isnan(np.concatenate(p)).any()}
    losses = Losses(
        {name: scores.log_losses(p, observations) for name, p in solved.items()},
        games,
        "games",
        np.array([each.sample_size for each in observations]),
    )
    calibrations = {name: _calibration(predicted[name], observations) for name in contenders}
    return {
        **versions(contenders),
        "games": int(games.max()) + 1,
        "observed_roles": len(observations),
        "scores": {name: _scores(p, observations, games) for name, p in solved.items()},
        "comparisons": comparisons(losses, contenders, TITLES | titles(contenders)),
        "baselines_left_out": [name for name in predicted if name not in solved],
        **({"calibration": calibrations[MODEL]} if MODEL in contenders else {}),
        "calibrations": calibrations,
    }


def evaluation_section(result: dict[str, Any]) -> Section:
    """What `evaluate_games` found, for a terminal or a page."""
    names = TITLES | titles(result["models"])
    rows: list[list[Cell]] = [
        [names[name], *(Estimate(**measured[metric]) for metric in METRICS)]
        for name, measured in result["scores"].items()
    ]
    table = Table(
        caption="Scores, with 95% intervals from resampling games",
        columns=["Model", *METRICS.values()],
        rows=rows,
    )
    series = [binned_series(names[name], bins) for name, bins in result["calibrations"].items()]
    return Section(
        title="One-shot games",
        findings=[each["verdict"] for each in result["comparisons"]],
        text=_text(result),
        tables=[table, comparison_table(result["comparisons"], names)],
        plots=[predicted_against_observed("Calibration", series)],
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


def _predictions(
    observations: Sequence[Observation], contenders: Contenders
) -> dict[str, Predictions]:
    models = {name: OneShotModel(bundle, Runtime()) for name, bundle in contenders.items()}
    predicted = {name: scores.predict(model.play, observations) for name, model in models.items()}
    return predicted | scores.predict_baselines(next(iter(models.values())).entry, observations)


def _scores(
    predicted: Predictions, observations: Sequence[Observation], games: np.ndarray
) -> dict[str, Any]:
    estimates = scores.with_intervals(predicted, observations, games)
    return {metric: estimate._asdict() for metric, estimate in estimates.items()}


def _text(result: dict[str, Any]) -> str:
    left_out = [f" {TITLES[name]} is too costly to solve." for name in result["baselines_left_out"]]
    whose = "the" if MODEL in result["models"] else "the first"
    return (
        f"{counted(result['observed_roles'], 'observed role')} in "
        f"{counted(result['games'], 'distinct game')}. {bundles_in_words(result['models'])} The "
        f"textbook models have {whose} bundle's parameters.{''.join(left_out)}"
    )
