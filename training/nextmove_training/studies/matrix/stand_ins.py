"""Laboratory sessions of matrix games played again, with a stand-in in every seat."""

import json
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import polars as pl

from nextmove.evaluation.moves.matrix_replay import chosen_in_matrix
from nextmove.evaluation.report.section import Cell, Section, Table
from nextmove.predictor import Predictor
from nextmove_training.datasets.matrix import load_matrix_corpus
from nextmove_training.fitting.progress import with_progress

_DECISIONS = 240_000
"""About how many are simulated for each study. Pairs settle into ruts, so it takes many."""


def stand_ins(folder: Path) -> Section:
    """The share of each action, in each game in which people played people."""
    predictor, rows = Predictor(device="cpu"), list[list[Cell]]()
    people = load_matrix_corpus(folder).filter(partner_kind="human")
    for study in with_progress(people.partition_by("study"), "Stand-ins"):
        simulated = _replay(predictor, study, Random(0))
        for (game, role), chosen in sorted(
            study.filter(chosen_in_matrix()).partition_by("game", "role", as_dict=True).items()
        ):
            real, drawn = Counter(chosen["move"]), simulated[game, role]
            shares = {
                move: (real[move] / real.total(), drawn[move] / drawn.total())
                for move in sorted(real | drawn)
            }
            move = max(shares, key=lambda each: round(abs(shares[each][0] - shares[each][1]), 9))
            rows.append(
                [f"{game}, {role}", move, *shares[move], abs(shares[move][0] - shares[move][1])]
            )
    return Section(
        title="Stand-ins beside people, in other games",
        text="This is a simulation. Pairs of stand-ins start as newcomers and play the games that "
        "real players did, for as many rounds, with a new partner for each match. Where people met "
        "one each round, or had their first move made for them, so do they. The model was trained "
        "on these studies, so this shows how far its errors build up, and not how it does in a "
        "new laboratory. A smaller gap is better.",
        tables=[
            Table(
                caption="The action whose share differs most, in each game and role",
                columns=["Game and role", "Action", "People", "Stand-ins", "Gap"],
                rows=rows,
                tolerance=0.03,
            )
        ],
    )


def _replay(predictor: Predictor, study: pl.DataFrame, rng: Random) -> dict[tuple, Counter[str]]:
    matches = study.group_by("session", "player", "match", maintain_order=True).agg(
        pl.first("game", "matrix", "automated"), rounds=pl.max("round")
    )
    is_opened = matches["automated"].all()
    schedules = [
        tuple(each.select("game", "matrix", "rounds").rows())
        for each in matches.partition_by("session", "player")
    ]
    pairs = _DECISIONS * len(schedules) // (2 * len(study))
    counts: dict[tuple, Counter[str]] = {}
    for schedule, times in Counter(rng.choices(schedules, k=pairs)).items():
        seats = [{"seed": rng.getrandbits(53)} for _ in range(2 * times)]
        for name, game, rounds in schedule:
            for seat in _play_match(predictor, seats, json.loads(game), rounds, is_opened, rng):
                moves = seat["history"]["player"][is_opened:]
                counts.setdefault((name, seat["game"]["role"]), Counter()).update(moves)
    return counts


def _play_match(
    predictor: Predictor, seats: list[Any], game: Any, rounds: int, is_opened: bool, rng: Random
) -> list[Any]:
    """The first half of `seats` take the role in `game`. Each ends with this match in `memory`.

    If the match `is_opened`, the laboratory's software draws each first move.
    """
    half, roles = len(seats) // 2, sorted(["row", "col"], key=lambda role: role != game["role"])
    playing = [
        seat | {"game": game | {"role": roles[n >= half]}, "history": {"player": [], "partner": []}}
        for n, seat in enumerate(seats)
    ]
    others = rng.sample(range(half, len(seats)), half)
    for played in range(rounds):
        if is_opened and not played:
            moves = [rng.choice(game[f"{each['game']['role']}_actions"]) for each in playing]
            for each in playing:
                each["history"]["automated"] = [1]
        else:
            moves = [answer["sampled_move"] for answer in predictor.predict_move_batch(playing)]
        if game["matching"] == "random":
            rng.shuffle(others)
        for one, other in enumerate(others):
            for own, seen in ((one, other), (other, one)):
                playing[own]["history"]["player"].append(moves[own])
                playing[own]["history"]["partner"].append(moves[seen])
    finished = [
        seat
        | {"earlier": [each["history"] | {"game": each["game"]}], "game": {"name": "coordination"}}
        for seat, each in zip(seats, playing, strict=True)
    ]
    for seat, answer in zip(seats, predictor.assign_cluster_batch(finished), strict=True):
        seat["memory"] = answer["memory"]
    return playing
