"""Well-known games, with their usual labels and payoffs."""

from typing import NamedTuple

import numpy as np

from nextmove.games.matrix_game import MatrixGame


class NamedGame(NamedTuple):
    title: str
    description: str
    game: MatrixGame


def _game(actions: str, row: list[list[float]], col: list[list[float]] | None = None) -> MatrixGame:
    """Without `col`, the game is symmetric."""
    payoffs = np.array([row, np.transpose(row) if col is None else col], np.float64)
    return MatrixGame(payoffs, actions.split(), actions.split())


NAMED_GAMES = {
    "rock_paper_scissors": NamedGame(
        "Rock, paper, scissors",
        "Paper beats rock, scissors beat paper, and rock beats scissors.",
        _game("rock paper scissors", [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]),
    ),
    "matching_pennies": NamedGame(
        "Matching pennies",
        "The row player wins if the coins match, and the column player if they differ.",
        _game("heads tails", [[1, -1], [-1, 1]], [[-1, 1], [1, -1]]),
    ),
    "prisoners_dilemma": NamedGame(
        "Prisoner's dilemma",
        "Defecting pays more whatever the other does, but both do better by cooperating.",
        _game("cooperate defect", [[3, 0], [5, 1]]),
    ),
    "stag_hunt": NamedGame(
        "Stag hunt",
        "The stag pays most but takes both hunters. A hare is safe.",
        _game("stag hare", [[4, 0], [3, 3]]),
    ),
    "chicken": NamedGame(
        "Chicken",
        "Whoever swerves alone loses face. If neither does, they crash.",
        _game("swerve straight", [[0, -1], [1, -10]]),
    ),
    "battle_of_the_sexes": NamedGame(
        "Battle of the sexes",
        "Both want to meet: the row player at the opera, and the column player at the football.",
        _game("opera football", [[3, 0], [0, 2]], [[2, 0], [0, 3]]),
    ),
    "coordination": NamedGame(
        "Pure coordination",
        "Both gain if they choose the same side, and neither cares which.",
        _game("left right", [[1, 0], [0, 1]]),
    ),
    "volunteers_dilemma": NamedGame(
        "Volunteer's dilemma",
        "Both gain if either volunteers, but volunteering costs.",
        _game("volunteer wait", [[3, 3], [5, 0]]),
    ),
    "rock_paper_scissors_lizard_spock": NamedGame(
        "Rock, paper, scissors, lizard, Spock",
        "Each of five moves beats two others and loses to the other two.",
        _game(
            "rock paper scissors lizard spock",
            [
                [0, -1, 1, 1, -1],
                [1, 0, -1, -1, 1],
                [-1, 1, 0, 1, -1],
                [-1, 1, -1, 0, 1],
                [1, -1, 1, -1, 0],
            ],
        ),
    ),
}
