"""How well a bundle predicts a user's players, beside the simple rules."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.evaluation import metrics
from nextmove.evaluation.moves.baselines import fit_memory_one, predict_repeat_last
from nextmove.evaluation.moves.notes import notes_on
from nextmove.evaluation.moves.replay import predict_decisions, situations
from nextmove.evaluation.report.calibration import calibration_plot
from nextmove.evaluation.report.section import Plot, Section, Table
from nextmove.files.logs.columns import chosen_by_player, player_numbers
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import read_logs_with_notes
from nextmove.repeated.dilemma.model import DilemmaModel

_PREDICTORS = {
    "nextmove": "nextmove",
    "memory_one": "Memory-one",
    "memory_one_refitted": "Memory-one, refitted",
    "repeat_last_move": "Repeat last move",
}
_PLOTTED = ["nextmove", "memory_one"]
_SKIPPED = {
    "missing": "missing",
    "refused": "refused",
    "automated": "made by a time-out or stand-in",
}


def evaluate_logs(
    paths: Sequence[Path], options: LogOptions, model: DilemmaModel
) -> tuple[dict[str, Any], Section]:
    """Scores on the moves that people chose, as plain data and as a section of a report."""
    decisions, notes = read_logs_with_notes(paths, options)
    chosen = decisions.select(chosen_by_player()).to_series().to_numpy()
    if not chosen.any():
        names = ", ".join(map(str, paths))
        raise InvalidInputError(f"{names}: no move is a C or a D that a person chose")
    cooperated = (decisions["move"] == "C").to_numpy()[chosen]
    players = player_numbers(decisions)[chosen]
    predictions = {name: p[chosen] for name, p in _predictions(decisions, model).items()}
    result = {
        "model": model.version,
        "decisions": len(cooperated),
        "players": len(np.unique(players)),
        "skipped": _skipped(decisions),
        "scores": {name: _scores(p, cooperated, players) for name, p in predictions.items()},
        "calibration": metrics.calibration_bins(predictions["nextmove"], cooperated),
        "notes": [*notes, *notes_on(decisions, model)],
    }
    plot = calibration_plot({_PREDICTORS[name]: predictions[name] for name in _PLOTTED}, cooperated)
    return result, _section(result, plot)


def _scores(p: np.ndarray, cooperated: np.ndarray, players: np.ndarray) -> dict[str, Any]:
    estimates = metrics.scores_with_intervals(p, cooperated, players)
    return {metric: estimate._asdict() for metric, estimate in estimates.items()}


def _section(result: dict[str, Any], plot: Plot) -> Section:
    bins = pl.DataFrame(result["calibration"])
    scores = Table(
        caption="Scores, with 95% intervals from resampling players",
        columns=["Predictor", "Log loss", "Brier score", "Accuracy", "Calibration error"],
        rows=[
            [_PREDICTORS[name], *(metrics.Estimate(**each[metric]) for metric in metrics.METRICS)]
            for name, each in result["scores"].items()
        ],
    )
    calibration = Table(
        caption="Calibration of nextmove",
        columns=["Chance of C", "Decisions", "Predicted", "Observed"],
        rows=[[f"{low:.1f} to {high:.1f}", *rest] for low, high, *rest in bins.rows()],
    )
    return Section(
        title="Next-move predictions",
        text="\n\n".join(_paragraphs(result)),
        tables=[scores, calibration],
        plots=[plot],
    )


def _predictions(decisions: pl.DataFrame, model: DilemmaModel) -> dict[str, np.ndarray]:
    met = situations(decisions)
    memory_one = np.empty(len(decisions))
    for mode in decisions["mode"].unique():
        rows = decisions["mode"].eq_missing(mode).to_numpy()
        memory_one[rows] = np.take(model.classifiers_for(mode).entry.memory_one, met[rows])
    return {
        "nextmove": predict_decisions(decisions, model)["p_cooperate"].to_numpy(),
        "memory_one": memory_one,
        "memory_one_refitted": np.take(fit_memory_one(decisions), met),
        "repeat_last_move": predict_repeat_last(decisions),
    }


def _skipped(decisions: pl.DataFrame) -> dict[str, int]:
    move, automated = pl.col("move"), pl.col("automated")
    reasons = decisions.select(
        missing=(move == "?") & ~automated, refused=(move == "X") & ~automated, automated=automated
    )
    return reasons.sum().row(0, named=True)


def _paragraphs(result: dict[str, Any]) -> list[str]:
    skipped = [f"{n:,} {_SKIPPED[reason]}" for reason, n in result["skipped"].items() if n]
    return [
        f"Model {result['model']} on {result['decisions']:,} decisions by "
        f"{result['players']:,} {'player' if result['players'] == 1 else 'players'}."
        + (f" Moves not scored: {', '.join(skipped)}." if skipped else ""),
        "Memory-one is the chance of C after each outcome in the model's training data. The last "
        "two rules are fitted to this log itself, which favours them.",
        *(f"Note on {note['field']}: {note['message']}" for note in result["notes"]),
    ]
