"""Playing the paper's game on networks, with every session advancing at once."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from nextmove.repeated.dilemma.rules import MODES, DilemmaRules
from nextmove.repeated.dilemma.state import CC, COOPERATE, DD, FIRST, MOVE_OF_LETTER, REFUSED
from nextmove_training.studies.simulation.network import draw_links, share_time
from nextmove_training.studies.simulation.players import TYPES, Effects, choose_moves

SESSION_SIZE = 20

_DECIMALS = 4
_KEENNESS_AFTER_A_LETDOWN = 0.6
_WHIM = 2.0  # the shape of the gamma noise on keenness


def play_sessions(
    mode: str, effects: Effects, *, players: int, networks: int, rounds: int, seed: int
) -> pl.DataFrame:
    """A move log. Each session plays on `networks` networks in turn, with a fresh balance in each.

    A match is the series of games between two neighbours. `planted_type` is the player's type.
    """
    rng = np.random.default_rng(seed)
    sessions = np.array_split(np.arange(players), -(-players // SESSION_SIZE))
    types = rng.integers(len(TYPES), size=players)
    played, matches = [], 0
    for _ in range(networks):
        links = np.hstack([draw_links(members, rng) for members in sessions])
        for rows in _play(links, types, MODES[mode], rounds, effects, rng):
            played.append(rows.with_columns(pl.col("match") + matches))
        matches += links.shape[1]
    session_of = np.repeat(np.arange(len(sessions)), [len(members) for members in sessions])
    return _as_log(pl.concat(played), session_of, types, mode)


def _play(
    links: np.ndarray,
    types: np.ndarray,
    rules: DilemmaRules,
    rounds: int,
    effects: Effects,
    rng: np.random.Generator,
) -> Iterator[pl.DataFrame]:
    """The decisions of each round. Arrays are [2, links], for the two ends of each link."""
    balances = np.full(len(types), rules.endowment)
    matches = np.arange(links.shape[1])
    situations = np.full(links.shape, FIRST)
    for number in range(1, rounds + 1):
        neighbors = np.bincount(links.ravel())[links]
        trusted = np.where(situations[0] <= CC, 1, _KEENNESS_AFTER_A_LETDOWN)
        time = share_time(links, trusted * rng.gamma(_WHIM, size=len(matches)))
        shift = effects.shift(time, balances[links], neighbors)
        moves = choose_moves(types[links], situations, shift, rng)
        columns = {
            "player": links,
            "match": matches,
            "round": np.array(number),
            "partner": links[::-1],
            "move": moves,
            "partner_move": moves[::-1],
            "accumulated_payoff": balances[links],
            "neighbors": neighbors,
            "time_resource": time,
        }
        yield pl.DataFrame({k: np.broadcast_to(v, links.shape).ravel() for k, v in columns.items()})
        took_place = (moves != REFUSED).all(axis=0)
        outcomes = DD - 2 * (moves == COOPERATE) - (moves[::-1] == COOPERATE)
        paid = np.array([rules.R, rules.S, rules.T, rules.P])[outcomes - CC] * time * took_place
        balances += np.bincount(links.ravel(), paid.ravel(), len(types)) - rules.living_cost
        situations = np.where(took_place, outcomes, situations)
        survive = (balances[links] >= 0).all(axis=0)
        if not survive.any():
            return
        links, matches, situations = links[:, survive], matches[survive], situations[:, survive]


def _as_log(
    rows: pl.DataFrame, session_of: np.ndarray, types: np.ndarray, mode: str
) -> pl.DataFrame:
    letters = {move: letter for letter, move in MOVE_OF_LETTER.items()}
    player = pl.col("player")
    return (
        rows.select(pl.lit(pl.Series(session_of + 1)).gather(player).alias("session"), pl.all())
        .with_columns(
            pl.col("player", "partner") + 1,
            pl.col("match").rank("dense").over("session"),
            pl.col("move", "partner_move").replace_strict(letters),
            pl.col("accumulated_payoff", "time_resource").round(_DECIMALS),
            mode=pl.lit(mode),
            planted_type=pl.lit(pl.Series(list(TYPES)).gather(types)).gather(player),
        )
        .sort("session", "player", "match", "round")
    )
