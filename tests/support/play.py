"""Repeated-game play for tests: generated requests, and small logs with a known pattern."""

import numpy as np
import polars as pl
from hypothesis import strategies as st

from nextmove.endpoints import PREDICT_MOVE
from nextmove.files.logs.columns import as_decisions

GAME = {"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}, "continuation": 0.75}


def match(player, partner, **fields):
    return {"player": player, "partner": partner, **fields}


@st.composite
def matches(draw, fewest=0):
    rounds = draw(st.integers(fewest, 8))
    letters = st.text("CCCDDDX?", min_size=rounds, max_size=rounds)
    shares = st.lists(st.floats(0, 1), min_size=rounds, max_size=rounds)
    automated = st.lists(st.integers(1, rounds), max_size=2) if rounds else st.just([])
    return draw(
        st.fixed_dictionaries(
            {"player": letters, "partner": letters | shares},
            optional={"player_realized": letters, "automated": automated},
        )
    )


amounts = st.floats(-1e15, 1e15) | st.sampled_from([0, 5e-324, 1e15])
payoffs = st.fixed_dictionaries(dict.fromkeys("RSTP", amounts))
games = st.one_of(
    st.fixed_dictionaries({}, optional={"payoffs": payoffs, "noise": st.floats(0, 1), name: value})
    for name, value in [("continuation", st.floats(0, 1)), ("rounds", st.integers(9, 10**9))]
)
requests = st.fixed_dictionaries(
    {}, optional={"history": matches(), "earlier": st.lists(matches(), max_size=4), "game": games}
)


def log_of(players):
    """A decisions table from {player: [match, ...]}."""
    rows = []
    for player, played in players.items():
        for number, each in enumerate(played):
            for index, (move, seen) in enumerate(zip(each["player"], each["partner"], strict=True)):
                rows.append(
                    {
                        "player": player,
                        "match": number,
                        "round": index + 1,
                        "move": move,
                        "partner_move": seen if isinstance(seen, str) else None,
                        "partner_share": None if isinstance(seen, str) else seen,
                        "move_realized": each.get("player_realized", "?" * 1000)[index],
                        "automated": index + 1 in each.get("automated", ()),
                    }
                )
    return as_decisions(pl.DataFrame(rows, infer_schema_length=None))


def contrarians(players=24, seed=0):
    """People unlike any in the shipped data: they mostly do the opposite of what they last saw."""
    rng = np.random.default_rng(seed)

    def one_match():
        seen = rng.random(9) < 0.5
        moves = ~seen[:-1] ^ (rng.random(8) < 0.05)
        return match(*("".join(np.where(side, "C", "D")) for side in (moves, seen[1:])))

    return log_of({f"person-{n}": [one_match() for _ in range(4)] for n in range(players)})


def validated(*requests):
    """Requests for the next move, as the models take them."""
    return [PREDICT_MOVE.single.from_python(request) for request in requests]
