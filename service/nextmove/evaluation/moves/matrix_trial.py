"""The bundles and the simple rules, tried on a log's games that are no prisoner's dilemma."""

import json

import numpy as np
import polars as pl

from nextmove.bundles.bundle import Bundle
from nextmove.evaluation.contenders import Contenders
from nextmove.evaluation.moves.dilemma_trial import served_cooperation
from nextmove.evaluation.moves.game_words import describe_game
from nextmove.evaluation.moves.matrix_baselines import predict_baselines
from nextmove.evaluation.moves.matrix_replay import (
    as_lists,
    chosen_in_matrix,
    logged_matches,
    predict_matrix_decisions,
)
from nextmove.evaluation.moves.matrix_scores import matrix_terms
from nextmove.evaluation.moves.notes import matrix_notes_on
from nextmove.evaluation.moves.trial import PLAYER_NUMBER, LoggedGame, Trial, by_game
from nextmove.inference.runtime import Runtime
from nextmove.repeated.matrix.classifiers import MatrixClassifiers


def matrix_trial(decisions: pl.DataFrame, log: pl.DataFrame, contenders: Contenders) -> Trial:
    """On each move that a person chose in `decisions`, which are a part of `log`."""
    chosen = decisions.select(chosen_in_matrix()).to_series()
    scored = decisions.filter(chosen)
    moves = np.concatenate([match.moves for match in logged_matches(decisions)])[chosen.to_numpy()]
    served = {name: _served(decisions, log, bundle) for name, bundle in contenders.items()}
    return Trial(
        players=scored[PLAYER_NUMBER].to_numpy(),
        terms={
            name: matrix_terms(probabilities.filter(chosen), moves)
            for name, probabilities in (served | predict_baselines(decisions)).items()
        },
        games=_games(scored),
        notes=matrix_notes_on(decisions),
    )


def _served(decisions: pl.DataFrame, log: pl.DataFrame, bundle: Bundle) -> pl.Series:
    """A bundle with no matrix model answers any R, S, T and P with its model of dilemmas."""
    if (entry := bundle.manifest.matrix) is None:
        p = served_cooperation(decisions, log, bundle)
        return as_lists([np.column_stack([p, 1 - p])])
    classifiers = MatrixClassifiers(bundle, entry, Runtime("cpu"))
    return predict_matrix_decisions(decisions, classifiers).probabilities


def _games(scored: pl.DataFrame) -> list[LoggedGame]:
    """The two roles of a game are counted together."""
    whole = {
        text: json.dumps(
            {name: value for name, value in json.loads(text).items() if name != "role"}
        )
        for text in scored["matrix"].unique()
    }
    found = by_game(scored.select(pl.col("matrix").replace_strict(whole)), ["matrix"])
    games = [(json.loads(values["matrix"]), rows) for values, rows in found]
    return [LoggedGame(game, describe_game(game), rows) for game, rows in games]
