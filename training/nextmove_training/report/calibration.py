"""The calibration plot, which every section on probabilities draws the same way."""

from collections.abc import Mapping

from numpy.typing import ArrayLike

from nextmove_training.metrics import calibration_bins
from nextmove_training.report.section import Plot, Series


def calibration_plot(predictions: Mapping[str, ArrayLike], cooperated: ArrayLike) -> Plot:
    """One line for each named set of probabilities of C."""
    bins = {name: calibration_bins(p, cooperated) for name, p in predictions.items()}
    return Plot(
        kind="line",
        title="Calibration, in ten equal-width bins",
        x_label="Predicted chance of C",
        y_label="Observed share of C",
        series=[
            Series(label=name, x=each["predicted"].to_list(), y=each["observed"].to_list())
            for name, each in bins.items()
        ],
        diagonal=True,
    )
