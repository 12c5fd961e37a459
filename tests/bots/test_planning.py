import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.repeated.dilemma.classifiers import Classifiers, Forecast
from nextmove.repeated.dilemma.features import FEATURES
from tests.support.play import GAME, games

PAYOFFS = GAME["payoffs"]
OBJECTIVES = ["own_payoff", "joint_payoff", "cooperation"]


def reward(objective, human, bot):
    paid = dict(zip(["CC", "CD", "DC", "DD"], PAYOFFS.values(), strict=True))
    own, other = paid[bot + human], paid[human + bot]
    return {"own_payoff": own, "joint_payoff": own + other, "cooperation": human == "C"}[objective]


def expectimax(predictor, rounds, objective, human, bot, balance):
    """Every course to the last round, each asked of /predict-move."""
    if len(human) == rounds:
        return {"C": 0, "D": 0}
    p = predictor.predict_move(
        game={"payoffs": PAYOFFS, "rounds": rounds},
        history={"player": human, "partner": bot},
        context={"accumulated_payoff": balance},
    )["p_cooperate"]

    def worth(h, b):
        richer = balance + reward("own_payoff", b, h)
        later = expectimax(predictor, rounds, objective, human + h, bot + b, richer)
        return reward(objective, h, b) + max(later.values())

    return {b: p * worth("C", b) + (1 - p) * worth("D", b) for b in "CD"}


@pytest.fixture
def facing(predictor, monkeypatch):
    """Puts a memory-one player in the model's place: P(C) first, and after CC, CD, DC and DD."""
    columns = [FEATURES.index(f"last_{outcome}") for outcome in ("cc", "cd", "dc", "dd")]

    def script(first, *after, refuses=0.0):
        def forecast(self, features, forced=None):
            p = first + features[:, columns] @ (np.array(after, float) - first)
            return Forecast(self.assign(features), p.clip(1e-9, 1 - 1e-9), np.full(len(p), refuses))

        monkeypatch.setattr(Classifiers, "forecast", forecast)
        return predictor.recommend_move

    return script


@given(
    past=st.lists(st.sampled_from(["CC", "CD", "DC", "DD"]), max_size=6),
    left=st.integers(1, 4),
    objective=st.sampled_from(OBJECTIVES),
)
def test_the_last_four_rounds_are_solved_exactly(predictor, past, left, objective):
    human, bot = "".join(past)[::2], "".join(past)[1::2]
    rounds = len(past) + left
    answer = predictor.recommend_move(
        game={"payoffs": PAYOFFS, "rounds": rounds},
        history={"human": human, "bot": bot},
        context={"accumulated_payoff": 7},
        objective=objective,
    )
    expected = expectimax(predictor, rounds, objective, human, bot, 7)
    assert answer["values"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("continuation", [0.7, 0.9, 0.99, 0.999999])
def test_tit_for_tat_is_worth_mutual_cooperation_to_the_end(facing, continuation):
    answer = facing(1, 1, 0, 1, 0)(game={"payoffs": PAYOFFS, "continuation": continuation})
    assert answer["move"] == "C"
    assert answer["values"]["C"] == pytest.approx(3 / (1 - continuation), rel=0.01)


@pytest.mark.parametrize("rounds", [3, 10, 32, 33, 200, 10**9])
def test_it_does_not_defect_at_its_own_horizon(facing, rounds):
    answer = facing(1, 1, 0, 0, 0)(game={"payoffs": PAYOFFS, "rounds": rounds})
    assert answer["move"] == "C"
    assert answer["values"]["C"] == pytest.approx(3 * (rounds - 1) + 5)


def test_it_defects_where_the_future_is_worth_too_little(facing):
    grim = facing(1, 1, 0, 0, 0)
    moves = [grim(game={"payoffs": PAYOFFS, "continuation": p})["move"] for p in (0, 0.45, 0.55)]
    assert moves == ["D", "D", "C"]


def test_noise_flips_both_sides_choices(facing):
    answer = facing(1, 1, 1, 1, 1)(game={"payoffs": PAYOFFS, "continuation": 0, "noise": 0.1})
    seen_c, seen_d = 0.9 * 3 + 0.1 * 0, 0.9 * 5 + 0.1 * 1
    expected = {"C": 0.9 * seen_c + 0.1 * seen_d, "D": 0.9 * seen_d + 0.1 * seen_c}
    assert answer["values"] == pytest.approx(expected)


def test_a_refused_round_pays_nothing_but_costs_a_living(facing):
    answer = facing(1, 1, 1, 1, 1, refuses=0.25)(game={"mode": "dissipative", "rounds": 10})
    assert answer["values"]["D"] == pytest.approx(10 * (0.75 * 4.6 - 3))


def transcript(predictor, human, rounds, **fields):
    """The bot's moves against `human`, a function of the bot's moves so far."""
    history = {"human": "", "bot": ""}
    for _ in range(rounds):
        move = predictor.recommend_move(history=history, **fields)["move"]
        history = {"human": history["human"] + human(history["bot"]), "bot": history["bot"] + move}
    return history["bot"]


def test_it_cooperates_with_a_reciprocator_until_the_end_is_near(predictor):
    game = {"payoffs": PAYOFFS, "rounds": 20}
    moves = transcript(predictor, lambda seen: seen[-1:] or "C", 20, game=game)
    assert moves.startswith("C" * 14)
    assert moves.endswith("D")


def test_it_gives_up_on_a_stubborn_defector(predictor):
    moves = transcript(predictor, lambda _: "D", 40, game={"payoffs": PAYOFFS, "continuation": 0.9})
    assert moves[20:] == "D" * 20


LONG_GAME = {"payoffs": PAYOFFS, "rounds": 200}


@pytest.mark.parametrize("cycle", ["CD", "DC", "CCD", "CCCD"])
def test_it_exploits_a_cycle_that_ignores_it(predictor, cycle):
    moves = transcript(predictor, lambda seen: cycle[len(seen) % len(cycle)], 200, game=LONG_GAME)
    assert moves[30:] == "D" * 170


@pytest.mark.parametrize("provoked", ["D" * 5, "D" * 50, "C" * 10 + "D" * 10])
def test_it_exploits_a_cooperator_who_never_retaliated(predictor, provoked):
    earlier = [{"human": "C" * len(provoked), "bot": provoked}]
    assert transcript(predictor, lambda _: "C", 200, game=LONG_GAME, earlier=earlier) == "D" * 200


def test_it_tries_a_defection_only_where_there_is_reason_to_hope(predictor):
    def tries(earlier):
        return "D" in transcript(predictor, lambda _: "C", 100, game=LONG_GAME, earlier=earlier)

    assert tries([{"human": "CCCC", "bot": "DDDC"}])
    assert not tries([{"human": "CDDD", "bot": "DDDC"}])
    assert not tries([])


def test_it_makes_up_after_a_trial_that_was_punished(predictor):
    earlier = [{"human": "CCCC", "bot": "DDDC"}]
    moves = transcript(predictor, lambda b: b[-1:] or "C", 100, game=LONG_GAME, earlier=earlier)
    assert "D" in moves
    assert moves[30:].count("D") <= 2
    assert "DD" not in moves[30:]


def test_it_opens_by_what_earlier_matches_revealed(predictor):
    reciprocator = [{"human": "CCDC", "bot": "CDCC"}] * 5
    defector = [{"human": "DDDD", "bot": "CCDD"}] * 5
    assert predictor.recommend_move(game=GAME, earlier=reciprocator)["move"] == "C"
    assert predictor.recommend_move(game=GAME, earlier=defector)["move"] == "D"


def test_it_reports_what_predict_move_would_from_the_same_memory(predictor):
    memory = predictor.assign_cluster(earlier=[{"player": "CCD", "partner": "CDD"}])["memory"]
    shared = {"game": GAME, "memory": memory}
    answer = predictor.recommend_move(shared, history={"human": "CD", "bot": "DC"})
    predicted = predictor.predict_move(shared, history={"player": "CD", "partner": "DC"})
    assert answer["p_cooperate"] == pytest.approx(predicted["p_cooperate"], abs=1e-5)
    assert answer["cluster"]["name"] == predicted["cluster"]["name"]


def test_a_batch_of_unlike_requests_equals_them_one_by_one(predictor):
    names = predictor.repeated.dilemma.classifiers_for(None).names
    horizons = [{"rounds": 5}, {"continuation": 0.5}, {"rounds": 99}, {"continuation": 0}]
    items = [
        {
            "game": {"payoffs": PAYOFFS, **horizons[n % 4]},
            "history": {"human": "CDDC"[: n % 5], "bot": "CCDD"[: n % 5]},
            "objective": OBJECTIVES[n % 3],
            **({"cluster": names[n % len(names)]} if n % 7 == 0 else {}),
        }
        for n in range(150)
    ]
    for item, answer in zip(items, predictor.recommend_move_batch(items), strict=True):
        alone = predictor.recommend_move(item)
        assert answer["values"] == pytest.approx(alone["values"], rel=1e-4)
        assert answer["cluster"]["name"] == item.get("cluster", alone["cluster"]["name"])


@given(game=games, history=st.text("CDX?", max_size=8))
def test_values_lie_between_the_worst_and_the_best_match(predictor, game, history):
    game = {"payoffs": PAYOFFS, **game}
    if "rounds" not in game:
        game["continuation"] = min(game.get("continuation", 0.5), 1 - 1e-9)
    rounds = game["rounds"] - len(history) if "rounds" in game else 1 / (1 - game["continuation"])
    answer = predictor.recommend_move(game=game, history={"human": history, "bot": history[::-1]})
    paid = game["payoffs"].values()
    slack = 1e-6 * max(map(abs, paid)) + 1e-12
    for value in answer["values"].values():
        assert min(paid) - slack <= value / rounds <= max(paid) + slack


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"game": {"continuation": 0.5}}, "game.payoffs"),
        ({"game": {"payoffs": PAYOFFS}}, "game.continuation"),
        ({"game": {"payoffs": PAYOFFS, "continuation": 1}}, "game.continuation"),
        ({"history": {"human": "CC", "bot": "C"}}, "history.bot"),
        ({"history": {"human": "C", "human_realized": "CC"}}, "history.human_realized"),
        ({"earlier": [{"human": "C", "bot": ""}]}, "earlier[0].bot"),
        ({"history": {"player": "C"}}, "history.player"),
        ({"game": {"payoffs": PAYOFFS, "rounds": 1}, "history": {"human": "C"}}, "history"),
        ({"cluster": "nobody"}, "cluster"),
    ],
)
def test_errors_name_the_field_as_this_endpoint_does(predictor, fields, field):
    with pytest.raises(InvalidInputError) as raised:
        predictor.recommend_move_batch([{"game": GAME}, {"game": GAME, **fields}])
    assert raised.value.field == f"items[1].{field}"


def test_too_many_rounds_are_refused(predictor):
    with pytest.raises(TooLargeError):
        predictor.recommend_move(game=GAME, history=dict.fromkeys(["human", "bot"], "C" * 100_001))


def test_it_notes_what_the_model_could_not_use(predictor):
    answer = predictor.recommend_move(
        game=GAME, history={"human": "CX", "bot": "CC"}, context={"time_resource": 0.5}
    )
    assert {note["field"] for note in answer["notes"]} == {"history", "context.time_resource"}
