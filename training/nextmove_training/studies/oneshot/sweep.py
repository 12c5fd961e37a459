"""The article's experiment: its net alone on CS236r, for each pooling and number of kernels."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import get_args

import numpy as np
import torch

from nextmove.evaluation.games.scores import METRICS, scores
from nextmove.evaluation.report.section import Cell, Plot, Section, Series, Table
from nextmove.files.games.observations import Observation
from nextmove_training.datasets.oneshot import MISPRINTED, load_cs236r
from nextmove_training.fitting.progress import with_progress
from nextmove_training.oneshot.examples import Batch
from nextmove_training.oneshot.pooling_net import Pooling, PoolingNet
from nextmove_training.studies.oneshot.cross_validation import consecutive_blocks

KERNELS = (4, 8, 16, 32, 64, 128, 256, 512)
EPOCHS = (1, 2, 4, 7, 10, 15, 20, 25, 30)
"""After which the curves are measured."""

_BATCH = 40
_SIDES = ("training", "validation")
_SHOWN = ("summed_squared_error", "log_loss", "accuracy")
_UNUSED_PRIOR = {"level_0": 0.5, "depth": 1.0, "precision": 1.0}
_TEXT = (
    "The net of 'Predicting Human Strategies in Games via Deep Learning' (four pointwise layers "
    "with row and column pooling) on the 250 CS236r games, in five consecutive blocks. The "
    "article reports a best validation accuracy of 0.816, and a loss of 0.148 that it does not "
    "define. Here the net minimises log loss with Adam, and every figure is from the last epoch."
)

Curves = dict[tuple[Pooling, int], np.ndarray]
"""For each pooling and number of kernels, [EPOCHS, _SIDES, _SHOWN], averaged over the blocks."""


def sweep(folder: Path, kernels: Sequence[int] = KERNELS) -> Section:
    games = load_cs236r(folder)
    splits = [(_apart_from(block, games), block) for block in consecutive_blocks(games)]
    nets = list(product(get_args(Pooling), kernels))
    curves: Curves = {
        net: np.mean([list(learning_curve(*net, *split)) for split in splits], axis=0)
        for net in with_progress(nets, "The article's net")
    }
    plots = [
        plot(curves, metric, kernels)
        for plot in (_by_kernels, _by_epoch)
        for metric in ("log_loss", "accuracy")
    ]
    return Section(title="The article's net", text=_TEXT, tables=[_table(curves)], plots=plots)


def learning_curve(
    pooling: Pooling, kernels: int, *sides: Sequence[Observation]
) -> Iterator[list[list[float]]]:
    """Train on the first of `sides`, and give the scores on each of them after each of EPOCHS."""
    torch.manual_seed(0)
    network = PoolingNet(kernels, pooling)
    batches = [Batch.of(side, _UNUSED_PRIOR, "range") for side in sides]
    cells, observed = batches[0].cells, batches[0].observed
    optimiser = torch.optim.Adam(network.parameters(), min(0.02, 0.3 / kernels), fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, EPOCHS[-1])
    for epoch in range(1, EPOCHS[-1] + 1):
        for chosen in torch.randperm(len(cells)).split(_BATCH):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(network(cells[chosen]), observed[chosen]).backward()
            optimiser.step()
        schedule.step()
        if epoch in EPOCHS:
            yield [_measure(network, *side) for side in zip(batches, sides, strict=True)]


@torch.no_grad()
def _measure(network: PoolingNet, batch: Batch, games: Sequence[Observation]) -> list[float]:
    measured = scores(list(network(batch.cells).softmax(dim=1).numpy()), games)
    return [measured[metric] for metric in _SHOWN]


def _apart_from(block: list[Observation], games: list[Observation]) -> list[Observation]:
    tested = {each.fingerprint for each in block}
    return [each for each in games if each.fingerprint not in tested and each.name != MISPRINTED]


def _table(curves: Curves) -> Table:
    headings = [f"{METRICS[metric]}, {side}" for metric in _SHOWN for side in _SIDES]
    rows: list[list[Cell]] = [
        [*net, *curve[-1].T.ravel().tolist()] for net, curve in curves.items()
    ]
    columns = ["Pooling", "Kernels", *headings]
    return Table(caption="The sweep", columns=columns, rows=rows, tolerance=0.025)


def _by_kernels(curves: Curves, metric: str, kernels: Sequence[int]) -> Plot:
    last = {p: np.array([curves[p, count][-1] for count in kernels]) for p in get_args(Pooling)}
    return _plot(f"{METRICS[metric]} by number of kernels", "Kernels", kernels, last, metric)


def _by_epoch(curves: Curves, metric: str, kernels: Sequence[int]) -> Plot:
    widest = {pooling: curves[pooling, kernels[-1]] for pooling in get_args(Pooling)}
    return _plot(f"{METRICS[metric]} of {kernels[-1]} kernels", "Epoch", EPOCHS, widest, metric)


def _plot(
    title: str, x_label: str, x: Sequence[int], lines: dict[str, np.ndarray], metric: str
) -> Plot:
    series = [
        Series(label=f"{pooling}, {side}", x=x, y=line[:, index, _SHOWN.index(metric)].tolist())
        for pooling, line in lines.items()
        for index, side in enumerate(_SIDES)
    ]
    return Plot(
        kind="line",
        title=title,
        x_label=x_label,
        y_label=METRICS[metric],
        series=series,
        log_x=True,
    )
