"""What people chose in one-shot games, for tests of training."""

from nextmove_training.oneshot.observations import Observation


def observed(payoffs, play):
    pairs = enumerate(zip(payoffs, play, strict=True))
    return [Observation("private", f"secret-{n}", game, shares, 50) for n, (game, shares) in pairs]
