"""The notes that the service would give on a log's rows, each said once."""

import polars as pl

from nextmove.repeated.dilemma import notes
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.repeated.dilemma.rules import CONTEXT, rules_of
from nextmove.repeated.requests import NO_GAME, Context, Game, Match, Payoffs
from nextmove.schema import Note, unused_input

_GAME = ("continuation", "rounds", "noise", "mode")
_MOST_GAMES = 1000
_ONLY_IN_DILEMMAS = {
    "noise": "game.noise",
    "move_realized": "history.player_realized",
    **{name: f"context.{name}" for name in CONTEXT},
}


def notes_on(decisions: pl.DataFrame, model: DilemmaModel) -> list[Note]:
    """The first note for each code and field."""
    found: list[Note] = []
    for mode in decisions["mode"].unique().sort():
        rows = decisions.filter(pl.col("mode").eq_missing(mode))
        entry = model.classifiers_for(mode).entry
        for game in _games(rows):
            found += notes.game_notes(entry, game, rules_of(game))
        for extreme in (rows.select(CONTEXT).min(), rows.select(CONTEXT).max()):
            found += notes.context_notes(entry, Context(*extreme.row(0)))
        if rows["move_realized"].count():
            found += notes.match_notes(entry, [Match(player_realized="")], NO_GAME)
        if not entry.predicts_refusals and (rows["move"] == "X").any():
            found.append(notes.UNSEEN_REFUSALS)
    return first_of_each(found)


def matrix_notes_on(decisions: pl.DataFrame) -> list[Note]:
    """The same for rows of games that are no dilemma."""
    return [
        unused_input(field, "it is read only in a prisoner's dilemma")
        for name, field in _ONLY_IN_DILEMMAS.items()
        if decisions[name].count()
    ]


def first_of_each(found: list[Note]) -> list[Note]:
    """The first of the notes that share a code and a field."""
    return list({(note["code"], note["field"]): note for note in reversed(found)}.values())[::-1]


def _games(rows: pl.DataFrame) -> list[Game]:
    stated = [name for name in (*"RSTP", *_GAME) if rows[name].count()]
    changes = pl.any_horizontal(False, *(pl.col(n).ne_missing(pl.col(n).shift()) for n in stated))
    distinct = rows.select(stated).filter(changes).unique(maintain_order=True)
    games = []
    for row in distinct.head(_MOST_GAMES).to_dicts():
        payoffs = [row.pop(name, None) for name in "RSTP"]
        games.append(Game(payoffs=None if None in payoffs else Payoffs(*payoffs), **row))
    return games
