"""How well one or more bundles predict a user's players, beside the simple rules."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.evaluation.comparison import Losses, comparisons
from nextmove.evaluation.contenders import MODEL, Contenders, versions
from nextmove.evaluation.moves.dilemma_trial import dilemma_trial
from nextmove.evaluation.moves.sections import predictor_titles
from nextmove.evaluation.moves.trial import PLAYER_NUMBER, LoggedGame, Trial
from nextmove.files.logs.columns import chosen_by_player, player_numbers
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import read_logs_with_notes
from nextmove.schema import Note


def read_scorable(paths: Sequence[Path], options: LogOptions) -> tuple[pl.DataFrame, list[Note]]:
    """The decisions in `paths` and the notes on reading them, if any decision can be scored."""
    decisions, notes = read_logs_with_notes(paths, options)
    if not decisions.select(chosen_by_player().any()).item():
        names = ", ".join(map(str, paths))
        raise InvalidInputError(f"{names}: no move is a C or a D that a person chose")
    return decisions, notes


def evaluate_decisions(
    decisions: pl.DataFrame, notes: Sequence[Note], contenders: Contenders
) -> dict[str, Any]:
    """Scores on the moves that people chose, as `evaluate --json` prints them."""
    decisions = decisions.with_columns(pl.Series(PLAYER_NUMBER, player_numbers(decisions)))
    trials = {"dilemma": dilemma_trial(decisions, contenders)}
    kinds = {kind: _result(trial, contenders) for kind, trial in trials.items()}
    [only] = kinds.values()
    overall = {name: only[name] for name in ("decisions", "players", "scores", "comparisons")}
    if MODEL in contenders:
        overall["calibration"] = only["calibrations"][MODEL]
    return {
        **versions(contenders),
        **overall,
        "skipped": _skipped(decisions),
        "kinds": kinds,
        "notes": [*notes, *(note for trial in trials.values() for note in trial.notes)],
    }


def _result(trial: Trial, contenders: Contenders) -> dict[str, Any]:
    performances = trial.performances.items()
    return {
        **_summary(trial, np.arange(len(trial.players)), contenders),
        "scores": {
            name: {metric: estimate._asdict() for metric, estimate in each.scores.items()}
            for name, each in performances
        },
        "calibrations": {name: each.calibration for name, each in performances},
        "games": [_game_result(trial, game, contenders) for game in trial.games],
    }


def _game_result(trial: Trial, game: LoggedGame, contenders: Contenders) -> dict[str, Any]:
    performances = trial.performances.items()
    return {
        "game": game.stated,
        "description": game.description,
        **_summary(trial, game.rows, contenders),
        "log_loss": {name: float(each.losses[game.rows].mean()) for name, each in performances},
        "accuracy": {name: float(each.hits[game.rows].mean()) for name, each in performances},
    }


def _summary(trial: Trial, rows: np.ndarray, contenders: Contenders) -> dict[str, Any]:
    by_predictor = {name: each.losses[rows] for name, each in trial.performances.items()}
    losses = Losses(by_predictor, trial.players[rows], "players")
    return {
        "decisions": len(rows),
        "players": len(np.unique(losses.units)),
        "comparisons": comparisons(losses, contenders, predictor_titles(contenders)),
    }


def _skipped(decisions: pl.DataFrame) -> dict[str, int]:
    move, automated = pl.col("move"), pl.col("automated")
    reasons = decisions.select(
        missing=(move == "?") & ~automated, refused=(move == "X") & ~automated, automated=automated
    )
    return reasons.sum().row(0, named=True)
