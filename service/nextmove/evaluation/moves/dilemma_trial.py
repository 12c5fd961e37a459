"""The bundles and the simple rules, tried on a log's prisoner's dilemmas."""

from typing import Any

import numpy as np
import polars as pl

from nextmove.bundles.bundle import Bundle
from nextmove.evaluation.contenders import Contenders, merged_notes
from nextmove.evaluation.metrics import binary_terms
from nextmove.evaluation.moves.baselines import fit_memory_one, predict_repeat_last
from nextmove.evaluation.moves.game_words import describe_game
from nextmove.evaluation.moves.matrix_replay import by_model
from nextmove.evaluation.moves.notes import notes_on
from nextmove.evaluation.moves.replay import predict_decisions, situations
from nextmove.evaluation.moves.trial import PLAYER_NUMBER, ROW_NUMBER, LoggedGame, Trial, by_game
from nextmove.files.logs.columns import chosen_by_player
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.schema import Note

MISSING_GAME = "missing_game"

_GAME = [*"RSTP", "continuation", "rounds", "noise", "mode"]


def dilemma_trial(decisions: pl.DataFrame, log: pl.DataFrame, contenders: Contenders) -> Trial:
    """On each C and D that a person chose in `decisions`, which are a part of `log`."""
    models = {name: DilemmaModel(bundle, Runtime("cpu")) for name, bundle in contenders.items()}
    chosen = decisions.select(chosen_by_player()).to_series().to_numpy()
    scored = decisions.filter(chosen)
    served = {name: served_cooperation(decisions, log, each) for name, each in contenders.items()}
    predictions = served | _baselines(decisions, next(iter(models.values())))
    cooperated = (scored["move"] == "C").to_numpy()
    notes = merged_notes({name: notes_on(decisions, model) for name, model in models.items()})
    return Trial(
        players=scored[PLAYER_NUMBER].to_numpy(),
        terms={name: binary_terms(p[chosen], cooperated) for name, p in predictions.items()},
        games=[_game(*each) for each in by_game(scored, _GAME)],
        notes=[*_missing_game(scored), *notes],
    )


def served_cooperation(decisions: pl.DataFrame, log: pl.DataFrame, bundle: Bundle) -> np.ndarray:
    """P(C) in `decisions` from the bundle's model of dilemmas, which reads its share of `log`."""
    read, _ = by_model(log, bundle.manifest.matrix is not None)
    p = predict_decisions(read, DilemmaModel(bundle, Runtime("cpu")))["p_cooperate"].to_numpy()
    return p[np.searchsorted(read[ROW_NUMBER].to_numpy(), decisions[ROW_NUMBER].to_numpy())]


def _baselines(decisions: pl.DataFrame, model: DilemmaModel) -> dict[str, np.ndarray]:
    met = situations(decisions)
    memory_one = np.empty(len(decisions))
    for mode in decisions["mode"].unique():
        rows = decisions["mode"].eq_missing(mode).to_numpy()
        memory_one[rows] = np.take(model.classifiers_for(mode).entry.memory_one, met[rows])
    return {
        "memory_one": memory_one,
        "memory_one_refitted": np.take(fit_memory_one(decisions), met),
        "repeat_last_move": predict_repeat_last(decisions),
    }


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
        "dilemma with unknown payoffs: give --payoffs or --game, and --continuation or --rounds"
    )
    return [Note(code=MISSING_GAME, field="game", message=message)]
