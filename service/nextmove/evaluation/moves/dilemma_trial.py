"""The bundles and the simple rules, tried on a log's prisoner's dilemmas."""

from typing import Any

import numpy as np
import polars as pl

from nextmove.evaluation import metrics
from nextmove.evaluation.contenders import Contenders, merged_notes
from nextmove.evaluation.moves.baselines import fit_memory_one, predict_repeat_last
from nextmove.evaluation.moves.game_words import describe_game
from nextmove.evaluation.moves.notes import notes_on
from nextmove.evaluation.moves.replay import predict_decisions, situations
from nextmove.evaluation.moves.trial import PLAYER_NUMBER, LoggedGame, Performance, Trial, by_game
from nextmove.files.logs.columns import chosen_by_player
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.schema import Note

MISSING_GAME = "missing_game"

_GAME = [*"RSTP", "continuation", "rounds", "noise", "mode"]


def dilemma_trial(decisions: pl.DataFrame, contenders: Contenders) -> Trial:
    """On each C and D that a person chose."""
    models = {name: DilemmaModel(bundle, Runtime("cpu")) for name, bundle in contenders.items()}
    chosen = decisions.select(chosen_by_player()).to_series().to_numpy()
    scored = decisions.filter(chosen)
    cooperated, players = (scored["move"] == "C").to_numpy(), scored[PLAYER_NUMBER].to_numpy()
    notes = merged_notes({name: notes_on(decisions, model) for name, model in models.items()})
    return Trial(
        players=players,
        performances={
            name: _performance(p[chosen], cooperated, players)
            for name, p in _predictions(decisions, models).items()
        },
        games=[_game(*each) for each in by_game(scored, _GAME)],
        notes=[*_missing_game(scored), *notes],
    )


def _predictions(decisions: pl.DataFrame, models: dict[str, DilemmaModel]) -> dict[str, np.ndarray]:
    met, first = situations(decisions), next(iter(models.values()))
    memory_one = np.empty(len(decisions))
    for mode in decisions["mode"].unique():
        rows = decisions["mode"].eq_missing(mode).to_numpy()
        memory_one[rows] = np.take(first.classifiers_for(mode).entry.memory_one, met[rows])
    served = {name: predict_decisions(decisions, model) for name, model in models.items()}
    return {name: each["p_cooperate"].to_numpy() for name, each in served.items()} | {
        "memory_one": memory_one,
        "memory_one_refitted": np.take(fit_memory_one(decisions), met),
        "repeat_last_move": predict_repeat_last(decisions),
    }


def _performance(p: np.ndarray, cooperated: np.ndarray, players: np.ndarray) -> Performance:
    return Performance(
        losses=metrics.log_losses(p, cooperated),
        hits=metrics.hits(p, cooperated),
        scores=metrics.scores_with_intervals(p, cooperated, players),
        calibration=metrics.calibration_bins(p, cooperated),
    )


def _game(stated: dict[str, Any], rows: np.ndarray) -> LoggedGame:
    if payoffs := {name: stated.pop(name) for name in "RSTP" if name in stated}:
        stated = {"payoffs": payoffs} | stated
    return LoggedGame(stated, describe_game(stated), rows)


def _missing_game(scored: pl.DataFrame) -> list[Note]:
    unstated = len(scored.filter(pl.col("R").is_null() & pl.col("mode").is_null()))
    if not unstated:
        return []
    which = "its decisions" if unstated == len(scored) else f"{unstated:,} of its decisions"
    message = (
        f"the log does not state the game for {which}, so they are predicted as a prisoner's "
        "dilemma with unknown payoffs: give --payoffs, and --continuation or --rounds"
    )
    return [Note(code=MISSING_GAME, field="game", message=message)]
