"""The published results for one-shot games. One recipe, the shipped one, produces every row."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from nextmove.evaluation.games import scores
from nextmove.evaluation.games.evaluating import predicted_against_observed
from nextmove.evaluation.games.scores import METRICS, MODEL, TITLES
from nextmove.evaluation.metrics import SMALLEST_PROBABILITY
from nextmove.evaluation.report.section import Cell, Section, Series, Table
from nextmove.files.games.observations import Observation, distinct_games
from nextmove.oneshot.blend import TEXTBOOK_MODEL
from nextmove_training.datasets import oneshot as data
from nextmove_training.oneshot.shipped import Corpus
from nextmove_training.studies.experiment import Experiment
from nextmove_training.studies.oneshot.cross_validation import (
    HeldOut,
    consecutive_blocks,
    cross_validate,
    folds_by_game,
    folds_by_session,
    folds_by_study,
)
from nextmove_training.studies.oneshot.sweep import sweep

_CORPUS = (data.ZHU, *data.CS236R, data.BOGOTA, data.CALLAWAY, data.OVERLAP)
_BINS = 20
_TOLERANCE = 0.015
_METHOD = (
    "Both roles of a game are on one side of each split, and every game equal to a test game is "
    "dropped from all of the training data. Log loss is per decision, and counts a probability "
    f"below {SMALLEST_PROBABILITY:g} as that much, which matters only for Nash."
)

_corpus = cache(Corpus)


def cs236r(folder: Path) -> Section:
    held_out = cross_validate(_corpus(folder), consecutive_blocks(_corpus(folder).cs236r))
    return _section("3×3 games (CS236r)", "250 games, in five consecutive blocks.", held_out)


def zhu(folder: Path) -> Section:
    held_out = cross_validate(_corpus(folder), folds_by_game(_corpus(folder).zhu))
    return _section("2×2 games (Zhu et al. 2025)", "1,208 games, in ten folds by game.", held_out)


def callaway(folder: Path) -> Section:
    held_out = cross_validate(_corpus(folder), folds_by_session(_corpus(folder).callaway))
    text = "The 200 games of rounds 1 to 10, in five folds by laboratory session."
    return _section("3×3 games (Callaway)", text, held_out)


def bogota(folder: Path) -> Section:
    studies = folds_by_study(_corpus(folder).bogota)
    held_out = cross_validate(_corpus(folder), studies)
    by_study = _by_study(held_out, {study[0].source: study for study in studies})
    text = "142 games from 2×2 to 121×121, with each study left out in turn."
    return _section("Ten laboratory studies (bogota)", text, held_out, by_study)


def new_studies(folder: Path) -> Section:
    studies = {name: data.load_prepared(folder, file) for name, file in data.TESTING_ONLY.items()}
    together = [each for study in studies.values() for each in study]
    held_out = cross_validate(_corpus(folder), [together])
    text = "47 games from 2×2 to 24×32, which had no part in training or in choosing the recipe."
    return _section("Three testing-only studies", text, held_out, _by_study(held_out, studies))


EXPERIMENTS = [
    Experiment("oneshot-cs236r", _CORPUS, cs236r),
    Experiment("oneshot-zhu", _CORPUS, zhu),
    Experiment("oneshot-callaway", _CORPUS, callaway),
    Experiment("oneshot-bogota", _CORPUS, bogota),
    Experiment("oneshot-new-studies", (*_CORPUS, *data.TESTING_ONLY.values()), new_studies),
    Experiment("oneshot-sweep", data.CS236R, sweep),
]


def _section(title: str, text: str, held_out: HeldOut, *more: Table) -> Section:
    observations, predicted = held_out
    games = distinct_games(observations)
    overall = Table(
        caption="Out of sample, with 95% intervals from resampling games",
        columns=["Model", *METRICS.values()],
        rows=[
            [TITLES[name], *scores.with_intervals(predictions, observations, games).values()]
            for name, predictions in predicted.items()
        ],
        decimals=4,
        tolerance=_TOLERANCE,
    )
    series = [_binned(name, held_out) for name in (MODEL, TEXTBOOK_MODEL)]
    plot = predicted_against_observed(f"Predicted against observed, in {_BINS} bins", series)
    return Section(title=title, text=f"{text} {_METHOD}", tables=[overall, *more], plots=[plot])


def _by_study(held_out: HeldOut, studies: Mapping[str, Sequence[Observation]]) -> Table:
    rows: list[list[Cell]] = []
    for name, study in studies.items():
        positions = [held_out.observations.index(each) for each in study]
        losses = [
            scores.scores([predictions[position] for position in positions], study)["log_loss"]
            for predictions in held_out.predicted.values()
        ]
        rows.append([name, round(sum(each.sample_size for each in study)), *losses])
    columns = ["Study", "Decisions", *(TITLES[name] for name in held_out.predicted)]
    return Table(caption="Log loss in each study", columns=columns, rows=rows, tolerance=0.03)


def _binned(name: str, held_out: HeldOut) -> Series:
    """Equal numbers of actions in each bin. A point for each action would republish the data."""
    predicted = np.concatenate(held_out.predicted[name])
    observed = np.concatenate([each.frequencies for each in held_out.observations])
    bins = np.array_split(predicted.argsort(), _BINS)
    x, y = ([float(values[each].mean()) for each in bins] for values in (predicted, observed))
    return Series(label=TITLES[name], x=x, y=y)
