"""Drawing a plot as SVG."""

import io
import textwrap

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nextmove.evaluation.report.section import Plot, Series

_STYLE = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "grid.color": "#e8e8e8",
    "svg.fonttype": "none",
    "svg.hashsalt": "nextmove",  # the same plot gives the same bytes
    "text.parse_math": False,  # a label may be a user's text, dollar signs and all
}
_BAR_GROUP_HEIGHT = 0.8
_WIDTH = 4.6  # inches: a phone shows the text at about its stated size
_CHARACTERS_ACROSS = 52
_AXIS_CHARACTERS = 22
_BAR_NAME_CHARACTERS = 16


def draw(plot: Plot) -> bytes:
    """The plot as SVG."""
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=_size(plot), layout="constrained")
        axes = figure.subplots()
        {"line": _lines, "scatter": _points, "bar": _bars}[plot.kind](axes, plot)
        if plot.diagonal:
            axes.axline((0, 0), (1, 1), color="#888", linestyle="--", linewidth=1)
        if plot.log_x:
            axes.set_xscale("log", base=2)
            axes.xaxis.set_major_formatter("{x:g}")
        if len(plot.series) > 1:
            figure.legend(loc="outside lower center", ncols=_legend_columns(plot), frameon=False)
        svg = io.BytesIO()
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
        )
    return svg.getvalue()


def _lines(axes: Axes, plot: Plot) -> None:
    for series in plot.series:
        marker = "o" if len(series.x) <= 20 else ""
        axes.plot(series.x, series.y, label=_legend_entry(series), marker=marker, markersize=3.5)
    axes.set(xlabel=plot.x_label, ylabel=_wrapped(plot.y_label))


def _points(axes: Axes, plot: Plot) -> None:
    for series in plot.series:
        axes.scatter(series.x, series.y, label=_legend_entry(series), s=14, alpha=0.7, linewidths=0)
    axes.set(xlabel=plot.x_label, ylabel=_wrapped(plot.y_label))


def _bars(axes: Axes, plot: Plot) -> None:
    """Bars lie on their side, which leaves room for long names."""
    names = [textwrap.fill(str(name), _BAR_NAME_CHARACTERS) for name in plot.series[0].x]
    height = _BAR_GROUP_HEIGHT / len(plot.series)
    for index, series in enumerate(plot.series):
        offset = (index + 0.5) * height - _BAR_GROUP_HEIGHT / 2
        axes.barh(np.arange(len(names)) + offset, series.y, height, label=_legend_entry(series))
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    axes.set(xlabel=_wrapped(plot.y_label), ylabel=_wrapped(plot.x_label))


def _wrapped(label: str) -> str:
    """For an axis that may be short."""
    return textwrap.fill(label, _AXIS_CHARACTERS)


def _legend_columns(plot: Plot) -> int:
    return max(1, _CHARACTERS_ACROSS // (8 + max(len(series.label) for series in plot.series)))


def _legend_entry(series: Series) -> str:
    return textwrap.fill(series.label, _CHARACTERS_ACROSS - 8)


def _size(plot: Plot) -> tuple[float, float]:
    """Taller for each line of the legend, and for many bars."""
    bars = len(plot.series[0].x) if plot.kind == "bar" else 0
    legend_lines = len(plot.series) / _legend_columns(plot) if len(plot.series) > 1 else 0
    return _WIDTH, max(3.2, 0.6 + 0.42 * bars) + 0.22 * legend_lines
