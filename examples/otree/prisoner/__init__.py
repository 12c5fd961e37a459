"""A repeated prisoner's dilemma in which a human-like stand-in takes over from a dropout."""

from os import environ

from nextmove_client import Client, Person
from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, WaitPage, models

# oTree serves one page at a time, so a slow answer would stall every participant.
service = Client(
    environ.get("NEXTMOVE_URL", "http://127.0.0.1:3000"),
    api_key=environ.get("NEXTMOVE_KEY"),
    timeout=float(environ.get("NEXTMOVE_TIMEOUT", "0.5")),
)


class C(BaseConstants):
    NAME_IN_URL = "prisoner"
    PLAYERS_PER_GROUP = 2
    MATCHES = 2
    ROUNDS_PER_MATCH = 4
    NUM_ROUNDS = MATCHES * ROUNDS_PER_MATCH
    R, S, T, P = 3, 0, 5, 1


GAME = {"payoffs": {"R": C.R, "S": C.S, "T": C.T, "P": C.P}, "rounds": C.ROUNDS_PER_MATCH}
PAYOFF = {"CC": C.R, "CD": C.S, "DC": C.T, "DD": C.P}


class Subsession(BaseSubsession):
    match = models.IntegerField()
    round_in_match = models.IntegerField()


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    cooperate = models.BooleanField(choices=[[True, "Cooperate"], [False, "Defect"]])
    automated = models.BooleanField(initial=False, doc="The stand-in made this move.")
    fallback = models.BooleanField(initial=False, doc="It copied the partner: no service.")


def creating_session(subsession: Subsession) -> None:
    finished, played = divmod(subsession.round_number - 1, C.ROUNDS_PER_MATCH)
    subsession.match, subsession.round_in_match = finished + 1, played + 1
    if played == 0:
        subsession.group_randomly()
    else:
        subsession.group_like_round(subsession.round_number - 1)
    for player in subsession.get_players():
        player.participant.dropped_out = False
        player.participant.nextmove = None


def is_present(player: Player) -> bool:
    return not player.participant.dropped_out


def time_limit(player: Player) -> int:
    return player.session.config["seconds_per_page"]


def move_of(player: Player) -> str:
    return "C" if player.cooperate else "D"


def partner_of(player: Player) -> Player:
    return player.get_others_in_group()[0]


def play_for(player: Player, person: Person) -> None:
    """Draw the move that this person might have made. Without the service, play tit for tat."""
    opening = player.subsession.round_in_match == 1
    copied = "C" if opening else move_of(partner_of(player).in_round(player.round_number - 1))
    decision = person.stand_in(fallback=copied)
    player.cooperate = decision.move == "C"
    player.automated, player.fallback = True, decision.is_fallback


def settle_round(group: Group) -> None:
    players = group.get_players()
    people = [Person(service, GAME, state=player.participant.nextmove) for player in players]
    for player, person in zip(players, people, strict=True):
        if not is_present(player):
            play_for(player, person)
    for player, person in zip(players, people, strict=True):
        own, seen = move_of(player), move_of(partner_of(player))
        player.payoff = 0 if player.automated else PAYOFF[own + seen]
        person.record(player=own, partner=seen, automated=player.automated)
        if group.subsession.round_in_match == C.ROUNDS_PER_MATCH:
            person.finish_match()
        player.participant.nextmove = person.state


class Instructions(Page):
    @staticmethod
    def is_displayed(player: Player) -> bool:
        return player.round_number == 1

    @staticmethod
    def get_timeout_seconds(player: Player) -> int:
        return 3 * time_limit(player)


class Decide(Page):
    form_model = "player"
    form_fields = ("cooperate",)
    is_displayed = staticmethod(is_present)
    get_timeout_seconds = staticmethod(time_limit)

    @staticmethod
    def before_next_page(player: Player, timeout_happened: bool) -> None:
        # A dropout skips to the last page, so nobody waits for them again.
        if timeout_happened:
            player.participant.dropped_out = player.automated = True


class Settle(WaitPage):
    is_displayed = staticmethod(is_present)
    after_all_players_arrive = staticmethod(settle_round)


class Results(Page):
    is_displayed = staticmethod(is_present)
    get_timeout_seconds = staticmethod(time_limit)

    @staticmethod
    def vars_for_template(player: Player) -> dict[str, Player]:
        return {"partner": partner_of(player)}


class End(Page):
    @staticmethod
    def is_displayed(player: Player) -> bool:
        return player.round_number == C.NUM_ROUNDS


page_sequence = [Instructions, Decide, Settle, Results, End]
