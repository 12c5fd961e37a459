from itertools import product

import numpy as np
import pytest

from nextmove.repeated.dilemma.strategies import STRATEGIES
from nextmove_training.datasets.repeated import load_dbf2011
from nextmove_training.studies.bots import experiments
from nextmove_training.studies.bots.contestants import FixedRule, Informed, generous_tit_for_tat
from nextmove_training.studies.bots.opponents import (
    MATCHES,
    PUBLISHED_MIXES,
    Population,
    Treatment,
    draw_population,
)
from nextmove_training.studies.bots.stand_ins import lab_sessions
from nextmove_training.studies.bots.tournament import FIXED_RULES, play

GAME = Treatment(0.75, 40)


def one_match(strategy, trembles):
    shaken = np.array([letter == "!" for letter in trembles]).reshape(1, -1, 1)
    return Population(np.array([STRATEGIES.index(strategy)]), np.array([[len(trembles)]]), shaken)


@pytest.mark.parametrize(
    ("rule", "opponent", "trembles", "outcomes"),
    [
        ("TFT", "ALLD", "...", "SPP"),
        ("TFT", "TFT", ".!..", "RSTS"),
        ("GRIM", "ALLC", "!..", "STT"),
        ("WSLS", "ALLD", "....", "SPSP"),
        ("ALLC", "T2", "!...", "SSSR"),
    ],
)
def test_matches_pay_as_their_transcripts_do(rule, opponent, trembles, outcomes):
    earned = play(FixedRule(rule, 1), GAME, one_match(opponent, trembles))
    assert earned == [sum(getattr(GAME, outcome) for outcome in outcomes)]


def test_a_population_has_its_shares_lengths_and_trembles():
    mix = PUBLISHED_MIXES[GAME]
    population = draw_population(GAME, mix, 20_000, np.random.default_rng(0))
    assert np.bincount(population.strategies, minlength=6) / 20_000 == pytest.approx(mix, abs=0.015)
    assert population.lengths.shape == (MATCHES, 20_000)
    assert population.lengths.mean() == pytest.approx(4, abs=0.05)
    assert population.trembles.mean() == pytest.approx(0.05, abs=0.001)


def test_no_fixed_rule_beats_the_informed_player_against_any_strategy():
    size, rng = 1000, np.random.default_rng(0)
    for game, mix in product([Treatment(0.5, 40), Treatment(0.75, 48)], np.eye(len(STRATEGIES))):
        population = draw_population(game, mix, size, rng)
        rules = [generous_tit_for_tat(game, size), *(FixedRule(name, size) for name in STRATEGIES)]
        best = max(play(rule, game, population).sum() for rule in rules)
        assert play(Informed(game, population.strategies), game, population).sum() > 0.995 * best


def test_the_bot_beats_every_fixed_rule_and_keeps_up_in_each_game(tmp_path):
    overall, by_game, _ = experiments.tournament(tmp_path, opponents=80).tables
    assert all(lead.low > 0 for name, _, lead in overall.rows if name in FIXED_RULES)
    assert all(row[4].value > -2 for row in by_game.rows)


def test_sessions_are_replayed_with_as_many_moves_as_people_made(data_folder):
    sessions = lab_sessions(load_dbf2011(data_folder))
    assert sum(session.players * sum(session.lengths) for session in sessions) == 37_042


def test_stand_ins_cooperate_about_as_people_did(data_folder):
    # Few runs, so the margin is wider than the published one, which `nextmove reproduce` checks.
    (table,) = experiments.stand_ins(data_folder, runs=20).tables
    for _, people, simulated, *_ in table.rows:
        assert simulated.value == pytest.approx(people, abs=0.10)
    assert all(row[4].value > 0.1 for row in table.rows[-2:])
