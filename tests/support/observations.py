"""What people chose in one-shot games, for tests of training."""

from nextmove.files.games.observations import Observation
from nextmove.games.matrix_game import MatrixGame


def observed(payoffs, play):
    pairs = enumerate(zip(payoffs, play, strict=True))
    return [
        Observation("private", f"secret-{n}", MatrixGame(game), shares, 50)
        for n, (game, shares) in pairs
    ]
