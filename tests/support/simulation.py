"""Simulated logs for tests."""

from nextmove.files.logs.columns import as_decisions
from nextmove_training.studies.simulation.play import play_sessions
from nextmove_training.studies.simulation.players import Effects

PLANTED = Effects(time=3.0, balance=0.5, neighbors=-0.25)


def simulated_log(mode, effects=PLANTED, *, players=40, networks=2, rounds=8, seed=0):
    return play_sessions(
        mode, effects, players=players, networks=networks, rounds=rounds, seed=seed
    )


def simulated_decisions(mode, effects=PLANTED, **sizes):
    return as_decisions(simulated_log(mode, effects, **sizes))
