"""Fitting the next-move network to a user's log, for as long as held-out players gain by it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import polars as pl
import torch

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import DataSource, RepeatedEntry
from nextmove.errors import InvalidInputError
from nextmove.evaluation import metrics
from nextmove.evaluation.moves.replay import features_of
from nextmove.files.logs.columns import chosen_by_player, player_numbers
from nextmove.repeated.dilemma.classifiers import mix
from nextmove_training.dilemma import fitting
from nextmove_training.dilemma.cluster_names import name_clusters
from nextmove_training.dilemma.network import MoveNet, load_network
from nextmove_training.dilemma.packaging import package
from nextmove_training.dilemma.players import find_clusters, with_clusters
from nextmove_training.dilemma.rehearsal import Rehearsal, rehearsal_of
from nextmove_training.dilemma.shipped import WIDTHS
from nextmove_training.fitting.bundling import Trained
from nextmove_training.fitting.clustering import Clustering
from nextmove_training.fitting.progress import with_progress

_FOLDS = 4
_ENOUGH_HELD_OUT = 20_000
_FIRST_STOP = 10
_MOST_EPOCHS, _FEWEST_STEPS, _MOST_STEPS = 60, 640, 10_240
MOST_FORGOTTEN = 0.02
"""The rise in log loss on simulated players that is allowed. On people it is often larger."""

Start = Callable[[pl.DataFrame], tuple[MoveNet, Clustering]]
"""Gives the network to begin from, and its clusters, for these training rows."""


@dataclass(frozen=True)
class Outcome:
    """Losses are per held-out decision, and count refusals too where the log has them."""

    trained: Trained[RepeatedEntry] | None
    """None where the base model was kept."""
    loss: float
    base_loss: float
    forgotten: float | None
    """The share by which log loss rose in simulated games, unless the mode is new to the bundle."""


def train_from_scratch(decisions: pl.DataFrame, mode: str, seed: int = 0) -> Trained[RepeatedEntry]:
    """New clusters and a new network, trained for as long as held-out players gain."""

    def start(rows: pl.DataFrame) -> tuple[MoveNet, Clustering]:
        clustering = find_clusters(rows, seed)
        return fitting.fresh_network(rows, len(clustering.centres), WIDTHS, seed), clustering

    stops, held_out, _ = _validate(decisions, start, fitting.FROM_SCRATCH, seed)
    best = _best(stops[1:], held_out)
    loss = held_out.select(pl.mean(str(best))).item()
    return _fit(decisions, start, fitting.FROM_SCRATCH, best, loss, mode, seed, base=None)


def fine_tune(
    decisions: pl.DataFrame, bundle: Bundle, base: RepeatedEntry, mode: str, seed: int = 0
) -> Outcome:
    """Keeps `base` unless the gain on held-out players is larger than its standard error.

    Where the result replaces `base`, it rehearses what that knew, and stops before it forgets much.
    """
    if "weights" not in base.files:
        raise InvalidInputError(f"{base.classifier} can't be fine-tuned: pass --from-scratch")
    centres, shares = zip(*((each.centre, each.share) for each in base.clusters), strict=True)

    def start(_: pl.DataFrame) -> tuple[MoveNet, Clustering]:
        return load_network(bundle, base), Clustering(np.array(centres), np.array(shares))

    rehearsal = rehearsal_of(bundle, mode, seed) if mode in bundle.manifest.repeated else None
    recipe = replace(
        fitting.FINE_TUNING,
        rehearsed=rehearsal.rehearsed if rehearsal else None,
        # To give an older network the pattern counts would change it in every game.
        takes_opinions=start(decisions)[0].takes_opinions,
    )
    stops, held_out, forgotten = _validate(decisions, start, recipe, seed, rehearsal)
    allowed = [stop for stop in stops[1:] if forgotten.get(stop, 0) <= MOST_FORGOTTEN]
    best = _best(allowed or stops[:1], held_out)
    base_loss, loss = held_out.select(base=pl.mean("0"), best=pl.mean(str(best))).row(0)
    gains = held_out.group_by("player").agg(gain=(pl.col("0") - pl.col(str(best))).sum())["gain"]
    if gains.mean() <= gains.std() / len(gains) ** 0.5:
        return Outcome(None, loss, base_loss, forgotten.get(best))
    trained = _fit(decisions, start, recipe, best, loss, mode, seed, base)
    return Outcome(trained, loss, base_loss, forgotten.get(best))


def folds_of(decisions: pl.DataFrame, seed: int) -> np.ndarray:
    """A fold for each row: by session, or by player where the log has only one session."""
    scored = decisions.with_columns(number=player_numbers(decisions))
    unit = "session" if scored.filter(chosen_by_player())["session"].n_unique() > 1 else "number"
    units = scored.filter(chosen_by_player())[unit].unique().sort().shuffle(seed)
    if len(units) < 2:
        raise InvalidInputError("training needs C or D moves from two or more players")
    folds = [position % _FOLDS for position in range(len(units))]
    return scored[unit].replace_strict(units, folds, default=0).to_numpy()


def _validate(
    decisions: pl.DataFrame,
    start: Start,
    recipe: fitting.Recipe,
    seed: int,
    rehearsal: Rehearsal | None = None,
) -> tuple[list[int], pl.DataFrame, dict[int, float]]:
    """The step counts tried, from 0; after each, every held-out loss, and the share forgotten."""
    steps = np.clip(_MOST_EPOCHS * len(decisions) // recipe.batch, _FEWEST_STEPS, _MOST_STEPS)
    stops = [0, *(_FIRST_STOP * 2**n for n in range(int(np.log2(steps / _FIRST_STOP)) + 1))]
    folds, players = folds_of(decisions, seed), player_numbers(decisions)
    needed = np.searchsorted(np.bincount(folds).cumsum(), _ENOUGH_HELD_OUT) + 1
    scored = decisions.select((pl.col("move") != "?") & ~pl.col("automated")).to_series().to_numpy()
    results, elsewhere = [], np.zeros(len(stops))
    for fold in with_progress(np.unique(folds)[:needed].tolist(), "Trying on held-out players"):
        training, test = decisions.filter(folds != fold), decisions.filter(folds == fold)
        rows = scored[folds == fold]
        features, moves = torch.from_numpy(features_of(test)[rows]), test["move"].filter(rows)
        network, clustering = start(training)
        labelled, losses = _labelled(training, clustering), {}
        # Lazily, so that the network is scored as it began before any step changes it.
        stages = chain(
            [network.eval()], fitting.descend(network, labelled, recipe, stops[1:], seed)
        )
        for index, stage in enumerate(stages):
            losses[str(stops[index])] = _losses(stage, features, moves)
            elsewhere[index] += rehearsal.log_loss(stage) if rehearsal else 0
        results.append(pl.DataFrame({"player": players[folds == fold][rows], **losses}))
    forgotten = dict(zip(stops, elsewhere / elsewhere[0] - 1, strict=True)) if rehearsal else {}
    return stops, pl.concat(results), forgotten


def _best(stops: list[int], held_out: pl.DataFrame) -> int:
    return min(stops, key=lambda stop: held_out[str(stop)].sum())


@torch.no_grad()
def _losses(network: MoveNet, features: torch.Tensor, moves: pl.Series) -> np.ndarray:
    membership, cooperate, *refuse = (output.numpy() for output in network(features))
    refused = (moves == "X").to_numpy()
    p_refuse = mix(membership, refuse[0] if refuse else 0 * cooperate)
    of_move = metrics.log_losses(mix(membership, cooperate), moves == "C")
    return np.where(refused, 0, of_move) + metrics.log_losses(p_refuse, refused)


def _labelled(decisions: pl.DataFrame, clustering: Clustering) -> pl.DataFrame:
    return with_clusters(decisions, clustering).with_columns(weight=1.0)


def _fit(
    decisions: pl.DataFrame,
    start: Start,
    recipe: fitting.Recipe,
    steps: int,
    loss: float,
    mode: str,
    seed: int,
    base: RepeatedEntry | None,
) -> Trained[RepeatedEntry]:
    network, clustering = start(decisions)
    stops = list(range(steps // _FIRST_STOP, steps + 1, steps // _FIRST_STOP))
    averages = fitting.descend(network, _labelled(decisions, clustering), recipe, stops, seed)
    for _ in with_progress(stops, "Training on the whole log"):
        network = next(averages)
    count = decisions.select(chosen_by_player().sum()).item()
    source = DataSource(name="A user's own log", licence="not stated", decisions=count)
    clusters = base.clusters if base else clustering.entries(name_clusters(clustering.centres))
    trained = package(network, clusters, decisions, [source], mode=mode, base=base)
    return trained.with_scores({"held_out_log_loss": loss})
