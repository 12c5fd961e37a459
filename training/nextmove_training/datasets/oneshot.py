"""The studies of one-shot games, each read into observations."""

import csv
import json
import math
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from nextmove.files.games.observations import Observation
from nextmove.files.games.records import observation_of, read_json_records
from nextmove.games.matrix_game import MatrixGame

ZHU = "oneshot/prompts.jsonl.zip"
CS236R = ("oneshot/hb_train_feature.csv", "oneshot/hb_train_truth.csv")
BOGOTA = "oneshot/prepared/bogota.jsonl"
CALLAWAY = "oneshot/prepared/callaway.jsonl"
OVERLAP = "oneshot/prepared/overlap.csv"
TESTING_ONLY = {
    "Costa-Gomes and Crawford 2006": "oneshot/prepared/bogota-guessing.jsonl",
    "Külpmann and Kuzmics 2022": "oneshot/prepared/kuelpmann.jsonl",
    "Emirahmetoglu, Goksel and Gurdal 2025": "oneshot/prepared/boxes.jsonl",
}

MISPRINTED = "cs236r/127"
"""Its payoffs are not the ones that people saw, so it is scored but never learned from."""

_CELL = r"If you choose [^\n]*you receive (\d+) and your opponent receives (\d+)\.\n"
_DECISION = re.compile(rf"{_CELL * 4}You press <<([AB])>>")

_FIRST_PLAY = 10
"""In a session with a new game each round, the last round that counts as first play."""

Payoffs = tuple[int, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class InSession(Observation):
    """From a session whose players met a new game each round."""

    session: int
    round: int


def experience_of(observation: Observation) -> float:
    """0 for first play, and about 1 after fifty other games."""
    if isinstance(observation, InSession) and observation.round > _FIRST_PLAY:
        return math.log(observation.round / _FIRST_PLAY) / 1.5
    return 0.0


def first_play(observations: Iterable[Observation]) -> list[Observation]:
    """Without the choices of people who had practised."""
    return [each for each in observations if not experience_of(each)]


def load_zhu(folder: Path) -> list[Observation]:
    """Zhu, Peterson, Enke and Griffiths (2025): 2×2 games, from a transcript for each person."""
    counts: dict[Payoffs, list[int]] = defaultdict(lambda: [0, 0])
    for (*cells, pressed), times in Counter(_zhu_decisions(folder / ZHU)).items():
        shown = np.array(cells, int).reshape(2, 2, 2).transpose(2, 0, 1)
        payoffs, rows_reversed = _in_sorted_order(shown)
        counts[payoffs][(pressed == "B") ^ rows_reversed] += times
    numbers: dict[Payoffs, int] = {}
    observations = []
    for payoffs, chosen in sorted(counts.items()):
        game = MatrixGame(np.array(payoffs, float).reshape(2, 2, 2))
        other_role = _in_sorted_order(game.swapped().payoffs)[0]
        name = f"zhu2025/{numbers.setdefault(min(payoffs, other_role), len(numbers) + 1):04}"
        shares = np.array(chosen) / sum(chosen)
        observations.append(Observation("zhu2025", name, game, shares, sum(chosen)))
    return observations


def load_cs236r(folder: Path) -> list[Observation]:
    """The 3×3 games of Harvard's CS236r forecasting set, which has frequencies but no counts."""
    payoffs, truth = (np.loadtxt(folder / name, delimiter=",", skiprows=1) for name in CS236R)
    return [
        Observation(
            "cs236r", f"cs236r/{number:03}", MatrixGame(game.reshape(2, 3, 3)), observed[:3]
        )
        for number, (game, observed) in enumerate(zip(payoffs, truth, strict=True))
    ]


def load_prepared(folder: Path, name: str) -> list[Observation]:
    """One of the studies that come as JSON Lines."""
    return [observation_of(record) for record in read_json_records(folder / name)]


def load_callaway(folder: Path) -> list[InSession]:
    """Callaway's 3×3 games: 20 sessions of 50 rounds."""
    return [
        InSession(**vars(observation_of(each)), **{n: each.fields[n] for n in ("session", "round")})
        for each in read_json_records(folder / CALLAWAY)
    ]


def load_overlap(folder: Path) -> dict[str, set[str]]:
    """For each game that more than one study has, the groups of equal games that it is in."""
    groups = defaultdict(set)
    with (folder / OVERLAP).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            groups[row["game"]].add(row["group"])
    return dict(groups)


def _zhu_decisions(path: Path) -> Iterator[tuple[str, ...]]:
    with zipfile.ZipFile(path) as archive, archive.open("prompts.jsonl") as transcripts:
        for transcript in transcripts:
            yield from _DECISION.findall(json.loads(transcript)["text"])


def _in_sorted_order(payoffs: np.ndarray) -> tuple[Payoffs, bool]:
    """People saw each game with its actions shuffled. This is one order for all of those."""
    return min(
        (tuple(payoffs[:, ::row_step, ::col_step].ravel().tolist()), row_step < 0)
        for row_step, col_step in product((1, -1), repeat=2)
    )
