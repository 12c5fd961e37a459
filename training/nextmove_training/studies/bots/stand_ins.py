"""Laboratory sessions played again, with a sampled human-like player in every seat."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from nextmove.predictor import Predictor
from nextmove_training.studies.bots.opponents import Treatment

STAGES = 6
"""A session's matches are counted in this many consecutive parts."""


class LabSession(NamedTuple):
    treatment: Treatment
    players: int
    lengths: list[int]
    """The rounds of each match."""
    observed: np.ndarray
    """[STAGES, 2]: the people's moves that were C, and all of their moves."""


def lab_sessions(decisions: pl.DataFrame) -> list[LabSession]:
    """What a replay needs to know of each session."""
    sessions = []
    for rows in decisions.partition_by("session"):
        matches = rows.group_by("match").agg(
            length=pl.col("round").max(), cooperated=(pl.col("move") == "C").sum(), moves=pl.len()
        )
        matches = matches.sort("match")
        treatment = Treatment(*rows.select(Treatment._fields).row(0))
        observed = _by_stage(matches.select("cooperated", "moves").to_numpy())
        sessions.append(
            LabSession(treatment, rows["player"].n_unique(), matches["length"].to_list(), observed)
        )
    return sessions


def replay_session(
    predictor: Predictor, session: LabSession, runs: int, rng: np.random.Generator
) -> np.ndarray:
    """[STAGES, 2, runs], like `observed`. Newcomers are paired afresh for each match."""
    seats = runs * session.players
    people: list[Any] = [
        {"game": session.treatment.game, "seed": seed, "earlier": []}
        for seed in rng.integers(2**62, size=seats).tolist()
    ]
    counts = []
    for length in session.lengths:
        played = _play_match(predictor, people, _partners(runs, session.players, rng), length)
        cooperated = np.reshape([match["player"].count("C") for match in played], (runs, -1))
        counts.append([cooperated.sum(axis=1), np.full(runs, length * session.players)])
        finished = [{**p, "earlier": [match]} for p, match in zip(people, played, strict=True)]
        for person, answer in zip(people, predictor.assign_cluster_batch(finished), strict=True):
            person["memory"] = answer["memory"]
    return _by_stage(np.array(counts))


def _partners(runs: int, players: int, rng: np.random.Generator) -> list[int]:
    """The seat that each seat faces, always one in the same run."""
    pairs = rng.permuted(np.arange(runs * players).reshape(runs, players), axis=1).reshape(-1, 2)
    partners = np.empty(runs * players, dtype=int)
    partners[pairs] = pairs[:, ::-1]
    return partners.tolist()


def _play_match(
    predictor: Predictor, people: list[Any], partners: list[int], length: int
) -> list[Any]:
    histories = [{"player": "", "partner": ""} for _ in people]
    requests: Any = [{**p, "history": each} for p, each in zip(people, histories, strict=True)]
    for _ in range(length):
        moves = [answer["sampled_move"] for answer in predictor.predict_move_batch(requests)]
        for history, move, partner in zip(histories, moves, partners, strict=True):
            history["player"] += move
            history["partner"] += moves[partner]
    return histories


def _by_stage(by_match: np.ndarray) -> np.ndarray:
    return np.array([part.sum(axis=0) for part in np.array_split(by_match, STAGES)], dtype=float)
