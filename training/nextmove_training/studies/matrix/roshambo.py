"""The bot against the 43 programs of the international RoShamBo competitions, from OpenSpiel."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np

from nextmove.evaluation.report.section import Cell, Section, Table
from nextmove.games.named import NAMED_GAMES
from nextmove.predictor import Predictor
from nextmove_training.fitting.progress import with_progress

_GAME = "rock_paper_scissors"
_THROWS = NAMED_GAMES[_GAME].game.row_actions or []


def roshambo(_: Path, seeds: int = 3, throws: int = 1000) -> Section:
    """Net wins against each program, over `seeds` matches."""
    import pyspiel

    predictor, names = Predictor(device="cpu"), pyspiel.roshambo_bot_names()
    wins = np.mean(
        [
            [net_wins(predictor, name, seed, throws) for seed in range(seeds)]
            for name in with_progress(names, "RoShamBo")
        ],
        axis=1,
    )
    rows: list[list[Cell]] = [[names[index], float(wins[index])] for index in wins.argsort()]
    return Section(
        title="The bot against RoShamBo programs",
        text=f"This is a simulation, not a trial with people. The bot plays {seeds} matches of "
        f"{throws:,} throws against each of {len(names)} programs, and is told only the game and "
        "the moves so far. Figures are wins less losses in a match, so higher is better.",
        tables=[
            Table(
                caption="Net wins",
                columns=["Programs", "Bot"],
                rows=[["Mean of all", float(wins.mean())], ["The worst", float(wins.min())]],
                decimals=0,
                tolerance=0.05,
            ),
            Table(
                caption="Net wins against each",
                columns=["Program", "Bot"],
                rows=rows,
                decimals=0,
                tolerance=0.05,
            ),
        ],
    )


def net_wins(predictor: Predictor, name: str, seed: int, throws: int) -> int:
    """The bot's wins less its losses in one match."""
    import pyspiel

    _seed_c_library(seed)
    state = pyspiel.load_game(
        f"repeated_game(stage_game=matrix_rps(),num_repetitions={throws})"
    ).new_initial_state()
    program = pyspiel.make_roshambo_bot(0, name, throws)
    history: Any = {"human": [], "bot": []}
    request = {"game": {"name": _GAME, "rounds": throws}, "history": history, "seed": seed}
    while not state.is_terminal():
        theirs, ours = program.step(state), predictor.recommend_move(request)["move"]
        state.apply_actions([theirs, _THROWS.index(ours)])
        history["human"].append(_THROWS[theirs])
        history["bot"].append(ours)
    return round(state.returns()[1])


def _seed_c_library(seed: int) -> None:
    """The programs draw from C's own generator."""
    ctypes.CDLL(None).srandom(seed + 2)
