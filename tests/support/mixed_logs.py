"""A made-up log in which people with plain habits play several games."""

import json

import numpy as np
import polars as pl

RPS = ["rock", "paper", "scissors"]
GAMES = {
    "rps": {"name": "rock_paper_scissors"},
    "marks": {
        "row_payoffs": [[5, 1], [1, 3]],
        "col_payoffs": [[3, 1], [1, 5]],
        "row_actions": ["X", "?"],
        "col_actions": ["X", "?"],
    },
    "dilemma": {"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}},
}
LABELS = {"rps": RPS, "marks": ["X", "?"], "dilemma": ["C", "D"]}
PLAYERS, ROUNDS = 12, 20


def habitual_play(*games):
    """Each player plays a match of each game. A third never switch, and the rest go round."""
    rng, rows = np.random.default_rng(0), []
    for player in range(PLAYERS):
        for match, game in enumerate(games):
            labels, step = LABELS[game], player % 3 > 0
            rows += [
                {
                    "player": f"p{player:02}",
                    "match": match,
                    "round": played + 1,
                    "game": game,
                    "role": ("row", "col")[player % 2],
                    "move": labels[(player // 3 + step * played) % len(labels)],
                    "partner_move": str(rng.choice(labels)),
                }
                for played in range(ROUNDS)
            ]
    return pl.DataFrame(rows)


def saved(log, folder):
    """The arguments that read `log`, once it and its games are written to `folder`."""
    log.write_csv(folder / "log.csv")
    (folder / "games.json").write_text(json.dumps(GAMES))
    return [str(folder / "log.csv"), "--game", str(folder / "games.json")]
