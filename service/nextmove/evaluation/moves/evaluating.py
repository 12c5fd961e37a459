"""How well one or more bundles predict a user's players, beside the simple rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.evaluation import metrics
from nextmove.evaluation.comparison import Losses, comparisons
from nextmove.evaluation.contenders import MODEL, Contenders, versions
from nextmove.evaluation.moves.dilemma_trial import dilemma_trial
from nextmove.evaluation.moves.matrix_replay import by_model, chosen_in_matrix
from nextmove.evaluation.moves.matrix_trial import matrix_trial
from nextmove.evaluation.moves.sections import predictor_titles
from nextmove.evaluation.moves.trial import PLAYER_NUMBER, ROW_NUMBER, LoggedGame, Trial, pooled
from nextmove.files.logs.columns import chosen_by_player, player_numbers
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import read_logs_with_notes

_KINDS = {
    "dilemma": (chosen_by_player(), dilemma_trial),
    "matrix": (chosen_in_matrix(), matrix_trial),
}


@dataclass(frozen=True)
class Evaluation:
    result: dict[str, Any]
    """As `evaluate --json` prints it."""
    decisions: dict[str, pl.DataFrame]
    """The rows of each kind of game that has a move to score."""
    trials: dict[str, Trial]


def evaluate_logs(paths: Sequence[Path], options: LogOptions, contenders: Contenders) -> Evaluation:
    """Scores on the moves that people chose: overall, in each kind of game, and in each game."""
    log, notes = read_logs_with_notes(paths, options)
    log = log.with_row_index(ROW_NUMBER).with_columns(pl.Series(PLAYER_NUMBER, player_numbers(log)))
    if not (parts := _scorable_parts(log, contenders)):
        names = ", ".join(map(str, paths))
        raise InvalidInputError(
            f"{names}: no move is a C or a D, or an action of its game, that a person chose"
        )
    trials = {kind: _KINDS[kind][1](part, log, contenders) for kind, part in parts.items()}
    kinds = {kind: _result(trial, contenders) for kind, trial in trials.items()}
    result = {
        **versions(contenders),
        **_overall(list(trials.values()), list(kinds.values()), contenders),
        "skipped": _skipped(log),
        "kinds": kinds,
        "notes": [*notes, *(note for trial in trials.values() for note in trial.notes)],
    }
    return Evaluation(result, parts, trials)


def _scorable_parts(log: pl.DataFrame, contenders: Contenders) -> dict[str, pl.DataFrame]:
    has_matrix_model = [bundle.manifest.matrix is not None for bundle in contenders.values()]
    by_model(log, all(has_matrix_model))  # refuses a game that one of them can't predict
    parts = zip(_KINDS, by_model(log, any(has_matrix_model)), strict=True)
    return {kind: part for kind, part in parts if part.select(_KINDS[kind][0].any()).item()}


def _overall(
    trials: Sequence[Trial], results: Sequence[dict[str, Any]], contenders: Contenders
) -> dict[str, Any]:
    """No simple rule covers both kinds of game, so a mixed log has only the bundles' scores."""
    whole = results[0] if len(trials) == 1 else _result(pooled(trials, contenders), contenders)
    overall = {name: whole[name] for name in ("decisions", "players", "scores", "comparisons")}
    return overall | ({"calibration": whole["calibrations"][MODEL]} if MODEL in contenders else {})


def _result(trial: Trial, contenders: Contenders) -> dict[str, Any]:
    scores = {name: metrics.estimates(each, trial.players) for name, each in trial.terms.items()}
    return {
        **_summary(trial, np.arange(len(trial.players)), contenders),
        "scores": {
            name: {metric: estimate._asdict() for metric, estimate in each.items()}
            for name, each in scores.items()
        },
        "calibrations": {
            name: metrics.calibration_bins(each.chances, each.happened)
            for name, each in trial.terms.items()
        },
        "games": [_game_result(trial, game, contenders) for game in trial.games],
    }


def _game_result(trial: Trial, game: LoggedGame, contenders: Contenders) -> dict[str, Any]:
    terms = trial.terms.items()
    return {
        "game": game.stated,
        "description": game.description,
        **_summary(trial, game.rows, contenders),
        "log_loss": {name: float(each.losses[game.rows].mean()) for name, each in terms},
        "accuracy": {name: float(each.hits[game.rows].mean()) for name, each in terms},
    }


def _summary(trial: Trial, rows: np.ndarray, contenders: Contenders) -> dict[str, Any]:
    by_predictor = {name: each.losses[rows] for name, each in trial.terms.items()}
    losses = Losses(by_predictor, trial.players[rows], "players")
    return {
        "decisions": len(rows),
        "players": len(np.unique(losses.units)),
        "comparisons": comparisons(losses, contenders, predictor_titles(contenders)),
    }


def _skipped(log: pl.DataFrame) -> dict[str, int]:
    """In a matrix, "?" and "X" are labels like any other."""
    move, automated, has_letters = pl.col("move"), pl.col("automated"), pl.col("matrix").is_null()
    reasons = log.select(
        missing=(move.is_null() | (move == "?") & has_letters) & ~automated,
        refused=(move == "X") & has_letters & ~automated,
        automated=automated,
    )
    return reasons.sum().row(0, named=True)
