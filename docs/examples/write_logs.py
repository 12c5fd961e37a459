"""Writes the example logs beside this file. Their players are simulated, not people."""

import random
from collections.abc import Iterator
from pathlib import Path

import polars as pl

HERE = Path(__file__).parent
GAME = {"R": 3, "S": 0, "T": 5, "P": 1, "continuation": 0.75}

# The chance of C in a first round and after each outcome, the player's own move first.
STYLES = [
    {"": 0.9, "CC": 0.97, "CD": 0.2, "DC": 0.7, "DD": 0.05},
    {"": 0.8, "CC": 0.97, "CD": 0.1, "DC": 0.2, "DD": 0.03},
    {"": 0.1, "CC": 0.5, "CD": 0.05, "DC": 0.1, "DD": 0.02},
]


def play(rng: random.Random, pair: list[int], rounds: int) -> Iterator[tuple[int, int, str]]:
    """Each round's number, each player, and their outcome."""
    outcomes = ["", ""]
    for number in range(1, rounds + 1):
        chances = [STYLES[who % 3][last] for who, last in zip(pair, outcomes, strict=True)]
        moves = "".join("C" if rng.random() < chance else "D" for chance in chances)
        outcomes = [moves, moves[::-1]]
        yield from zip([number] * 2, pair, outcomes, strict=True)


def session(rng: random.Random, name: str, players: int, matches: int) -> Iterator[dict]:
    for match in range(1, matches + 1):
        seats, rounds = rng.sample(range(1, players + 1), players), 1
        while rng.random() < GAME["continuation"]:
            rounds += 1
        for seat in range(0, players, 2):
            for number, who, (move, seen) in play(rng, seats[seat : seat + 2], rounds):
                place = {"session": name, "player": who, "match": match, "round": number}
                yield place | {"move": move, "partner_move": seen} | GAME


def write_otree(rng: random.Random) -> None:
    """Ten rounds of two pairs. The last participant's last decision times out."""
    rows = [row for pair in ([1, 2], [3, 4]) for row in play(rng, pair, 10)]
    log = pl.DataFrame(rows, ["round", "who", "outcome"], orient="row").sort("round", "who")
    code, late = pl.format("code000{}", "who"), (pl.col("who") == 4) & (pl.col("round") == 10)
    export = {
        "participant.code": code,
        "participant.label": pl.format("seat {}", "who"),
        "player.cooperate": (pl.col("outcome").str.starts_with("C") & ~late).cast(int),
        "group.id_in_subsession": (pl.col("who") + 1) // 2,
        "subsession.round_number": "round",
        "session.code": pl.lit("example1"),
    }
    log.select(**export).write_csv(HERE / "prisoner.csv")
    log.select(
        participant_code=code,
        app_name=pl.lit("prisoner"),
        page_name=pl.lit("Decision"),
        round_number="round",
        timeout_happened=late.cast(int),
        is_wait_page=0,
    ).write_csv(HERE / "PageTimes.csv")


def write_rock_paper_scissors(rng: random.Random) -> None:
    """Eight pairs, whose players tend to play what beats their partner's last move."""
    names, rows = ["rock", "paper", "scissors"], []
    for pair in range(8):
        moves = [rng.randrange(3), rng.randrange(3)]
        for number in range(1, 31):
            views = [moves, moves[::-1]]
            for seat, (own, seen) in enumerate(views, 1):
                rows.append(
                    (f"s{pair // 2 + 1}", 2 * pair + seat, 1, number, names[own], names[seen])
                )
            moves = [
                (seen + 1) % 3 if rng.random() < 0.4 else rng.randrange(3) for _, seen in views
            ]
    columns = ["session", "player", "match", "round", "move", "partner_move"]
    pl.DataFrame(rows, columns, orient="row").write_csv(HERE / "rps.csv")


def main() -> None:
    rng = random.Random(0)
    log = pl.DataFrame([row for name in "abcd" for row in session(rng, name, 8, 6)])
    log.write_csv(HERE / "moves.csv")
    log.filter(session="a").select(
        id="player",
        game="match",
        period="round",
        choice=(pl.col("move") == "C").cast(int),
        **{"other.choice": (pl.col("partner_move") == "C").cast(int)},
    ).write_csv(HERE / "choices.csv")
    write_otree(rng)
    write_rock_paper_scissors(rng)


if __name__ == "__main__":
    main()
