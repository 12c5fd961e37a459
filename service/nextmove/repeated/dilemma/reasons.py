"""Why the dilemma model expects a move: the features that it leaned on, in plain words."""

from functools import partial

import numpy as np

from nextmove.repeated.dilemma.features import FEATURES, GROUPS
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.repeated.dilemma.replay import move_inputs, player_states
from nextmove.repeated.dilemma.state import CC, DD, FIRST
from nextmove.repeated.matches import in_character
from nextmove.repeated.reasons import group_switches, how_often, strongest_reasons
from nextmove.repeated.requests import PlayerRequest
from nextmove.repeated.schema import Reason


def _of(*groups: str) -> list[str]:
    return [name for group in groups for name in GROUPS[group]]


_FAMILIES = {
    "last_rounds": _of("last_outcome", "lags", "sides", "course", "slips"),
    "habit": _of("rates", "evidence", "cues", "here", "habits", "strategies"),
    "pattern": [name for name in FEATURES if name.startswith("pattern_")],
    "earlier_matches": _of("openings", "last_match", "lessons"),
    "payoffs": [*_of("payoffs", "basin", "noise", "balance"), "horizon_known", "continuation"],
    "endgame": [
        *_of("unravelling"),
        *("end_in_sight", "last_round", "nearness"),
        *(name for name in FEATURES if name.startswith("ending_")),
    ],
    "circumstances": _of("time", "network"),
}
_CODES = tuple(_FAMILIES)
_SILENCED = ~group_switches(len(_CODES)) @ np.array(
    [np.isin(FEATURES, names) for names in _FAMILIES.values()]
)
_SITUATIONS = (
    "In a first round",
    "After both cooperated",
    "After only they cooperated",
    "After only they defected",
    "After both defected",
)
_SUBJECTS = {
    "last_rounds": "How this match has gone",
    "habit": "How they usually play",
    "pattern": "A pattern in their play",
    "earlier_matches": "How their earlier matches went",
    "payoffs": "What the game pays for each move",
    "endgame": "The nearness of the last round",
    "circumstances": "Their place in the network",
}


def reasons_for(model: DilemmaModel, request: PlayerRequest) -> list[Reason]:
    """The model is run again with each family as it would be in a request that said nothing."""
    games, packed = model.prepare([in_character(request), PlayerRequest()])
    features, unknown = move_inputs(packed)[0]
    classifiers, trials = games[0].classifiers, np.where(_SILENCED, unknown, features)
    cluster = request.cluster
    forced = dict.fromkeys(range(len(trials)), classifiers.index_of(cluster)) if cluster else None
    p_cooperate = classifiers.forecast(trials, forced).p_cooperate
    cooperates = bool(p_cooperate[0] >= 0.5)
    records, matches = player_states(packed)
    sentence = partial(_sentence, records[0, 0]["profile"], int(matches[0]["outlook"]), cooperates)
    return strongest_reasons(p_cooperate if cooperates else 1 - p_cooperate, _CODES, sentence)


def _sentence(
    tallies: np.ndarray, situation: int, cooperates: bool, code: str, effect: float
) -> str:
    toward_cooperation = cooperates == (effect > 0)
    verb, doing = ("cooperate", "cooperating") if toward_cooperation else ("defect", "defecting")
    if code == "habit" and FIRST <= situation <= DD and tallies[situation].sum():
        rate = tallies[situation, int(toward_cooperation)] / tallies[situation].sum()
        if rate >= 0.5:
            often = how_often(rate, tallies[situation].sum())
            return f"{_SITUATIONS[situation]} they {verb} {often}."
    if code == "last_rounds" and CC <= situation <= DD:
        last = _SITUATIONS[situation].removeprefix("After ")
        return f"Last round {last}, and how this match has gone points to {doing}."
    return f"{_SUBJECTS[code]} points to {doing}."
