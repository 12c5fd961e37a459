import os
from itertools import combinations
from random import Random

import pytest

from tests.support.otree import rows_of
from tests.support.participants import gather, play_out

ROUNDS, PER_MATCH = 8, 4
PAID = {"CC": 3, "CD": 0, "DC": 5, "DD": 1}
WAYS = ["never opens", "times out", "closes Decide", "closes Wait", "closes Results"]


def sets_of_dropouts():
    """Pairs are drawn at random, so one set of each size stands for the rest."""
    for size in (2, 4, 6):
        for count in range(size + 1):
            sets = list(combinations(range(size), count))
            for leavers in sets if os.environ.get("EVERY_DROPOUT") else sets[:1]:
                yield pytest.param(size, leavers, id=f"{size}-{''.join(map(str, leavers))}")


def check_export(session, participants):
    """Each choice is there, each stayer played every round, and only people were paid."""
    rows, pairs = rows_of(session.export()), {}
    for each in participants:
        own = [row for row in rows if row["participant.code"] == each.code]
        chosen = [row["player.move"] for row in own if row["player.automated"] == "0"]
        assert [move for move in chosen if move] == each.moves
        if each.way is None:
            assert (each.page, len(each.moves)) == ("End", ROUNDS)
            assert {row["group.settled"] for row in own} == {"1"}
    for row in rows:
        if row["group.settled"] == "1":
            pair = row["subsession.round_number"], row["group.id_in_subsession"]
            pairs.setdefault(pair, []).append(row)
    for pair in pairs.values():
        for own, other in (pair, pair[::-1]):
            assert own["player.partner_move"] == other["player.move"]
            paid = PAID[own["player.move"][0] + other["player.move"][0]]
            assert float(own["player.payoff"]) == (own["player.automated"] == "0") * paid
    assert {row["player.fallback"] for row in rows} == {"0"}


@pytest.mark.parametrize(("size", "leavers"), list(sets_of_dropouts()))
def test_everyone_who_stays_finishes_whoever_else_leaves(study, size, leavers):
    random = Random(repr((size, leavers)))
    plans = [
        (random.choice(WAYS), random.randint(1, 6)) if n in leavers else () for n in range(size)
    ]
    session, participants = gather(study, plans, random)
    play_out(participants, random)
    check_export(session, participants)


def advance(participants, until):
    while not until():
        assert any([each.step() for each in participants if each.page != "End"])  # noqa: C419


def partners(session, participant):
    """Their partner's code in each match."""
    rows = [row for row in rows_of(session.export()) if row["subsession.round_in_match"] == "1"]
    seat = {
        (row["subsession.match"], row["participant.code"]): row["group.id_in_subsession"]
        for row in rows
    }
    return [
        code
        for (match, code), group in seat.items()
        if group == seat[match, participant] and code != participant
    ]


def test_a_dropout_in_two_matches_at_once_has_a_history_for_each(study, relay):
    while True:
        session, (leaver, *others) = gather(study, [("times out", 1), (), (), ()])
        first, second = partners(session, leaver.code)
        if first != second:
            break
    [slow] = [each for each in others if each.code == first]
    [quick] = [each for each in others if each.code == second]
    advance([leaver, slow], until=lambda: leaver.page == "End")
    others.remove(slow)
    advance(others, until=lambda: (len(quick.moves), quick.page) == (ROUNDS, "End"))
    assert len(slow.moves) <= 2
    last = relay.requests[-1]
    assert last["history"]["partner"] == quick.moves[PER_MATCH:-1]
    assert last["history"]["automated"] == [1, 2, 3]
    assert last["earlier"][0]["player"][:1] == leaver.moves
    play_out([leaver, slow, *others], Random(0))
    check_export(session, [leaver, slow, *others])


def test_a_partner_who_is_only_slow_is_waited_for(study):
    session, (early, late) = gather(study, [(), ()])
    advance([early], until=lambda: early.page == "Wait")
    assert not early.step()
    play_out([early, late], Random(0))
    check_export(session, [early, late])


def test_someone_who_never_opens_their_link_is_replaced_and_told_so(study):
    session, (stayer, absent) = gather(study, [(), ()], seconds_to_arrive=0)
    play_out([stayer], Random(0))
    assert {row["player.automated"] for row in session.rows(absent.code)} == {"1"}
    absent.step()
    assert "a computer program has taken your place" in absent.response.text


def test_a_dropouts_late_click_changes_nothing(study):
    session, (stayer, sleeper) = gather(study, [(), ("closes Decide", 1)])
    play_out([stayer, sleeper], Random(0))
    before = [(row["player.move"], row["player.payoff"]) for row in session.rows(sleeper.code)]
    other = {"Cooperate": "Defect", "Defect": "Cooperate"}[before[1][0]]
    assert "taken your place" in study.http.post(sleeper.response.url, data={"move": other}).text
    assert [
        (row["player.move"], row["player.payoff"]) for row in session.rows(sleeper.code)
    ] == before


def play_alone(study, relay, status, **settings):
    session, (stayer, absent) = gather(study, [(), ()], seconds_to_arrive=0, **settings)
    relay.status = status
    play_out([stayer], Random(0))
    rows = session.rows(absent.code)
    assert {row["player.fallback"] for row in rows} == {"1"}
    return stayer.moves, [row["player.move"] for row in rows]


@pytest.mark.parametrize("status", [401, 422, 503])
def test_the_stand_in_plays_tit_for_tat_if_the_service_fails_in_mid_session(study, relay, status):
    moves, replies = play_alone(study, relay, status)
    assert replies == ["Cooperate", *moves[:3], "Cooperate", *moves[4:7]]


def test_in_a_larger_game_its_fallback_is_a_move_of_that_game(study, relay):
    _, replies = play_alone(study, relay, 503, name="rock_paper_scissors")
    assert set(replies) <= {"rock", "paper", "scissors"}
