"""Any repeated two-player game, in which a human-like stand-in takes over from a dropout."""

from typing import Any

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, WaitPage, models

from . import attendance, stand_in
from .attendance import allow_time, is_present
from .game import Side, is_symmetric, side_of


class C(BaseConstants):
    NAME_IN_URL = "game"
    PLAYERS_PER_GROUP = 2
    ROW_ROLE = "row"
    COL_ROLE = "col"
    MATCHES = 2
    ROUNDS_PER_MATCH = 4
    NUM_ROUNDS = MATCHES * ROUNDS_PER_MATCH


class Subsession(BaseSubsession):
    match = models.IntegerField()
    round_in_match = models.IntegerField()


class Group(BaseGroup):
    settled = models.BooleanField(initial=False, doc="Both sides moved, and were paid.")


class Player(BasePlayer):
    move = models.StringField()
    partner_move = models.StringField()
    automated = models.BooleanField(initial=False, doc="The stand-in made this move.")
    fallback = models.BooleanField(initial=False, doc="It had no answer from the service.")


def creating_session(subsession: Subsession) -> None:
    session = subsession.session
    if subsession.round_number == 1:
        session.matrices = stand_in.checked_matrices(session.config["game"])
        for player in subsession.get_players():
            attendance.enrol(player)
    finished, played = divmod(subsession.round_number - 1, C.ROUNDS_PER_MATCH)
    subsession.match, subsession.round_in_match = finished + 1, played + 1
    if played == 0:
        subsession.group_randomly(fixed_id_in_group=not is_symmetric(session.matrices))
    else:
        subsession.group_like_round(subsession.round_number - 1)


def side(player: Player) -> Side:
    return side_of(player.session.matrices, player.role)


def move_choices(player: Player) -> list[str]:
    return side(player).actions


def partner_of(player: Player) -> Player:
    return player.get_others_in_group()[0]


def has_moved(player: Player) -> bool:
    return bool(player.field_maybe_none("move"))


def settle_if_ready(group: Group) -> None:
    """Finish the round once nobody's move is awaited. Two dropouts leave it unplayed."""
    players = group.get_players()
    missing = [player for player in players if not has_moved(player)]
    if group.settled or len(missing) == len(players) or any(map(is_present, missing)):
        return
    for player in missing:
        stand_in.play_for(player, C.ROUNDS_PER_MATCH)
    for player in players:
        player.partner_move = partner_of(player).move
        if not player.automated:
            player.payoff = side(player).payoff(player.move, player.partner_move)
    group.settled = True


def must_wait(player: Player) -> bool:
    """Take the round as far as it can go, and say whether it still awaits the partner."""
    if is_present(player):
        allow_time(player)
        if not has_moved(partner := partner_of(player)):
            attendance.wait_for(partner)
    settle_if_ready(player.group)
    return is_present(player) and not player.group.settled


def points(amount: float) -> str:
    return f"{float(amount):.12g}"


def payoff_table(player: Player) -> dict[str, Any]:
    view = side(player)
    cells = [
        [f"{points(own)}, {points(other)}" for own, other in zip(*row, strict=True)]
        for row in zip(view.payoffs, view.partner_payoffs, strict=True)
    ]
    return {"side": view, "rows": list(zip(view.actions, cells, strict=True))}


class Instructions(Page):
    vars_for_template = staticmethod(payoff_table)

    @staticmethod
    def is_displayed(player: Player) -> bool:
        return player.round_number == 1 and is_present(player)

    @staticmethod
    def get_timeout_seconds(player: Player) -> int:
        return allow_time(player, pages=3)


class Decide(Page):
    form_model = "player"
    is_displayed = staticmethod(is_present)
    get_timeout_seconds = staticmethod(allow_time)
    vars_for_template = staticmethod(payoff_table)

    @staticmethod
    def get_form_fields(player: Player) -> list[str]:
        # A dropout may still have the page open, and must not overwrite the stand-in's move.
        return ["move"] if is_present(player) else []

    @staticmethod
    def before_next_page(player: Player, timeout_happened: bool) -> None:
        if timeout_happened and not has_moved(player):
            player.participant.dropped_out = True


class Wait(WaitPage):
    is_displayed = staticmethod(must_wait)

    @staticmethod
    def live_method(player: Player, _: object) -> dict[int, dict[str, bool]]:
        return {player.id_in_group: {"waiting": must_wait(player)}}


class Results(Page):
    is_displayed = staticmethod(is_present)
    get_timeout_seconds = staticmethod(allow_time)

    @staticmethod
    def vars_for_template(player: Player) -> dict[str, Any]:
        earned, total = points(player.payoff), points(player.participant.payoff)
        return {"partner": partner_of(player), "earned": earned, "total": total}


class End(Page):
    @staticmethod
    def is_displayed(player: Player) -> bool:
        return player.round_number == C.NUM_ROUNDS

    @staticmethod
    def vars_for_template(player: Player) -> dict[str, str]:
        return {"total": points(player.participant.payoff)}


page_sequence = [Instructions, Decide, Wait, Results, End]
