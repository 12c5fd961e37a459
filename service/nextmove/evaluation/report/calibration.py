"""The table and the plot that every section on predicted moves shows the same way."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from nextmove.evaluation.metrics import calibration_bins, scores_with_intervals
from nextmove.evaluation.report.section import Plot, Series, Table

METRIC_TITLES = ("Log loss", "Brier score", "Accuracy", "Calibration error")


def scores_table(
    predictions: Mapping[str, ArrayLike], cooperated: ArrayLike, players: ArrayLike
) -> Table:
    """A row of scores for each named set of probabilities of C."""
    return Table(
        caption=f"{np.size(players):,} decisions, with 95% intervals from resampling players",
        columns=["Model", *METRIC_TITLES],
        rows=[
            [name, *scores_with_intervals(p, cooperated, players).values()]
            for name, p in predictions.items()
        ],
        decimals=4,
    )


def calibration_plot(predictions: Mapping[str, ArrayLike], cooperated: ArrayLike) -> Plot:
    """One line for each named set of probabilities of C."""
    bins = {name: calibration_bins(p, cooperated) for name, p in predictions.items()}
    return binned_plot(bins, "C")


def calibration_table(predictor: str, bins: list[dict], of: str) -> Table:
    """A row for each of `calibration_bins`, which are `of` some move."""
    return Table(
        caption=f"Calibration of {predictor}: observed should be close to predicted",
        columns=[f"Chance of {of}", "Predictions", "Predicted", "Observed"],
        rows=[[f"{low:.1f} to {high:.1f}", *rest] for low, high, *rest in map(dict.values, bins)],
    )


def binned_plot(bins: Mapping[str, list[dict]], of: str) -> Plot:
    """One line for each named set of `calibration_bins`, which are `of` some move."""
    return Plot(
        kind="line",
        title="Calibration, in ten equal-width bins",
        x_label=f"Predicted chance of {of}",
        y_label=f"Observed share of {of}",
        series=[binned_series(name, each) for name, each in bins.items()],
        diagonal=True,
    )


def binned_series(label: str, bins: list[dict]) -> Series:
    """Observed against predicted, with a point for each of `calibration_bins`."""
    return Series(label=label, x=[b["predicted"] for b in bins], y=[b["observed"] for b in bins])
