"""Why the matrix model expects a move: the families of cues that it leaned on, in plain words."""

import re
from functools import partial

import numpy as np

from nextmove.repeated.matrix.career import RATES
from nextmove.repeated.matrix.classifiers import MatrixClassifiers
from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.matrix.cues import CUES
from nextmove.repeated.matrix.features import FEATURES, RECORDS, TRAITS, Inputs, blank_inputs
from nextmove.repeated.matrix.profile import tallies_of_career
from nextmove.repeated.matrix.replay import PlayedMatch, describe_next
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.reasons import group_switches, how_often, strongest_reasons
from nextmove.repeated.schema import Reason

_FAMILIES = {
    "stay_or_switch": r"(own|outguess(_twice)?)_last|last_earned|(own_usual|share)_(own|both)_1",
    "reply_to_last": r"\w*reply(_outguess|_outguess_twice)?_last|.*against_last",
    "anticipation": r"reply_.*|against_(always|lately|here)",
    "favourite": r".*_(always|lately)|log_share|unplayed|mean_earned",
    "pattern": r"(own|outguess|share)_.*|log_mixed_share",
    "payoffs": r".*",
}
"""Each cue and each trait belongs to the first family that its name fits."""
_CODES = tuple(_FAMILIES)


def _family_of(name: str) -> int:
    return next(n for n, pattern in enumerate(_FAMILIES.values()) if re.fullmatch(pattern, name))


_OF_CUES, _OF_TRAITS = (np.array([_family_of(name) for name in names]) for names in (CUES, TRAITS))
_SWITCHES = group_switches(len(_CODES))
_RESULTS = ("win", "tie", "loss")
_PAYOFF_REASONS = {
    "dominant": "pays at least as much as any other move, whatever their partner does",
    "best_for_both": "can give both players their best payoff",
    "mean": "pays well on average",
    "safety": "is the safer move",
    "best_case": "can pay the most",
    "efficiency": "can pay the most to the two of them together",
}


def reasons_for(
    classifiers: MatrixClassifiers,
    seat: Seat,
    match: PlayedMatch,
    career: np.ndarray,
    cluster: int | None,
) -> list[Reason]:
    """The model is run again with each family silenced, so that it points at no action."""
    inputs, career = blank_inputs(1, len(seat.labels)), career.copy()
    describe_next(match, career, inputs, 0)
    trials = Inputs(
        inputs.features.repeat(len(_SWITCHES), axis=0),
        inputs.records.repeat(len(_SWITCHES), axis=0),
        np.ascontiguousarray(inputs.cues * _SWITCHES[:, None, _OF_CUES]),
        np.ascontiguousarray(inputs.traits * _SWITCHES[:, None, _OF_TRAITS]),
    )
    forced = None if cluster is None else dict.fromkeys(range(len(_SWITCHES)), cluster)
    chances = classifiers.forecast(trials, forced).probabilities
    move = int(chances[0].argmax())
    sentence = partial(_sentence, seat, match, inputs, tallies_of_career(career), move)
    return strongest_reasons(chances[:, move], _CODES, sentence)


def _sentence(
    seat: Seat,
    match: PlayedMatch,
    inputs: Inputs,
    tallies: np.ndarray,
    move: int,
    code: str,
    effect: float,
) -> str:
    label = seat.labels[move]
    direction = f"{'points to' if effect > 0 else 'counts against'} {label}"
    chosen = [action for action in match.own if action != UNSEEN]
    result = next(
        (name for name in _RESULTS if inputs.features[0, FEATURES.index(f"after_{name}")]), None
    )
    if code == "payoffs":
        return _of_payoffs(label, inputs.traits[0, move], effect)
    if code == "favourite" and chosen:
        rate = how_often(chosen.count(move) / len(chosen), len(chosen))
        return f"In this match they have played {label} {rate}."
    if code == "stay_or_switch" and result:
        moves, repeats, _ = tallies[RATES.index(f"repeat_after_{result}")]
        if not moves:
            return f"What most people do after a {result} {direction}."
        verb, rate = (
            ("stay", repeats / moves) if 2 * repeats >= moves else ("switch", 1 - repeats / moves)
        )
        return f"After a {result} they {verb} {how_often(rate, moves)}."
    if code == "reply_to_last":
        moves, replies, _ = tallies[RATES.index("best_reply")]
        habit = (
            f": they play the best reply to it {how_often(replies / moves, moves)}" if moves else ""
        )
        return f"Their partner's last move {direction}{habit}."
    subject = (
        "Their way of reading their partner"
        if code == "anticipation"
        else "A pattern in their play"
    )
    record = _track_record(code, inputs, move, len(chosen)) if effect > 0 else ""
    return f"{subject} {direction}{record}."


def _track_record(code: str, inputs: Inputs, move: int, chosen: int) -> str:
    """How often the family's best cue, among those that point at `move`, has been right."""
    pointing = (_CODES.index(code) == _OF_CUES) & (inputs.cues[0, move] > 0)
    if chosen < 10 or not pointing.any():
        return ""
    hit, actions = inputs.records[0, RECORDS.index("match"), pointing].max(), inputs.cues.shape[1]
    rate = (hit * (actions - 1) + 1) / actions
    return f", and has been right about {how_often(rate, chosen)}"


def _of_payoffs(label: str, traits: np.ndarray, effect: float) -> str:
    if effect < 0:
        return f"The payoffs count against {label}."
    fitting = (reason for name, reason in _PAYOFF_REASONS.items() if traits[TRAITS.index(name)] > 0)
    return f"The payoffs favour {label}" + next((f": it {reason}." for reason in fitting), ".")
