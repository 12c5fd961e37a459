import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from typer.testing import CliRunner

from nextmove.cli import app
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.files.logs.reading import read_logs_with_notes
from nextmove_training.studies.simulation.network import draw_links, share_time
from tests.support.simulation import PLANTED, simulated_log

PAYOFFS = {"CC": 2.6, "CD": 0, "DC": 4.6, "DD": 0}


def simulate(*arguments):
    return CliRunner().invoke(app, ["simulate", *map(str, arguments)], catch_exceptions=False)


def by_round(log):
    """Each player's balance, earnings, time and games in each round of a log with one network."""
    rate = (pl.col("move") + pl.col("partner_move")).replace_strict(
        PAYOFFS, default=0, return_dtype=pl.Float64
    )
    return (
        log.group_by("player", "round")
        .agg(
            pl.first("accumulated_payoff", "neighbors"),
            earned=(rate * pl.col("time_resource")).sum(),
            time=pl.sum("time_resource"),
            games=pl.len(),
        )
        .sort("player", "round")
    )


@pytest.mark.parametrize(("mode", "endowment", "cost"), [("classic", 0, 0), ("dissipative", 5, 3)])
def test_a_balance_is_the_endowment_and_earnings_less_the_cost_of_living(mode, endowment, cost):
    rounds = by_round(simulated_log(mode, networks=1))
    gained = (pl.col("earned") - cost).cum_sum().shift(fill_value=0).over("player")
    expected = rounds.select(endowment + gained).to_series()
    np.testing.assert_allclose(rounds["accumulated_payoff"], expected, atol=5e-3)


def test_players_in_debt_are_eliminated_and_no_longer_count_as_neighbours():
    rounds = by_round(simulated_log("dissipative", networks=1, rounds=30))
    last = rounds.group_by("player").last()
    in_debt = last["accumulated_payoff"] + last["earned"] - 3 < 0
    assert rounds["accumulated_payoff"].min() >= 0
    assert in_debt.mean() > 0.5  # the others ran out of neighbours
    assert (rounds["neighbors"] == rounds["games"]).all()


def test_nobody_is_eliminated_in_the_classic_mode():
    assert set(simulated_log("classic").group_by("session", "player", "match").len()["len"]) == {8}


def test_partners_record_the_same_game():
    log = simulated_log("dissipative")
    both = log.join(
        log,
        left_on=["session", "match", "round", "partner"],
        right_on=["session", "match", "round", "player"],
    )
    assert len(both) == len(log)
    assert set(log["move"]) == {"C", "D", "X"}
    assert (both["partner_move"] == both["move_right"]).all()
    assert (both["time_resource"] == both["time_resource_right"]).all()


@given(size=st.integers(2, 20), seed=st.integers(0, 1000))
def test_everyone_has_a_partner_and_nobody_more_time_than_there_is(size, seed):
    rng = np.random.default_rng(seed)
    links = draw_links(np.arange(size), rng)
    time = share_time(links, rng.gamma(2, size=links.shape[1]))
    booked = np.bincount(links.ravel(), np.tile(time, 2), size)
    assert ((booked > 0) & (booked <= 1 + 1e-9)).all()
    assert len({frozenset(pair) for pair in links.T.tolist()}) == links.shape[1]


def test_a_regression_finds_the_planted_effects_at_their_size():
    last = (pl.col("move") + pl.col("partner_move")).shift(fill_value="first")
    log = simulated_log("classic", players=3000).with_columns(last=last.over("player", "match"))
    rows = log.filter(pl.col("move") != "X", ~pl.col("last").str.contains("X"))
    effects = rows.select("time_resource", (1 + pl.col("accumulated_payoff")).log(2), "neighbors")
    habits = rows.select(pl.col("planted_type") + pl.col("last")).to_dummies()
    fitted = LogisticRegression(C=1e4, solver="newton-cholesky", fit_intercept=False).fit(
        effects.hstack(habits).to_numpy(), rows["move"] == "C"
    )
    planted = [PLANTED.time, PLANTED.balance, PLANTED.neighbors]
    np.testing.assert_allclose(fitted.coef_[0, :3], planted, rtol=0.1)


def test_the_command_writes_a_move_log_that_its_seed_fixes(tmp_path):
    def written(name, seed):
        simulate("--mode", "dissipative", "--players", 21, "--seed", seed, "--out", tmp_path / name)
        return (tmp_path / name).read_text()

    assert written("a.csv", 1) == written("b.csv", 1) != written("c.csv", 2)
    decisions, _ = read_logs_with_notes([tmp_path / "a.csv"])
    assert len(decisions) == len(pl.read_csv(tmp_path / "a.csv"))
    assert decisions["player"].n_unique() == 21
    assert decisions["time_resource"].null_count() == 0


def test_a_real_log_is_not_overwritten(tmp_path):
    (log := tmp_path / "moves.csv").write_text("player,match,round,move,partner_move\n")
    with pytest.raises(InvalidInputError, match="--overwrite"):
        simulate("--mode", "classic", "--out", log)
    assert log.read_text().startswith("player,")


@pytest.mark.parametrize(
    ("option", "value", "error"),
    [("--players", 10**9, TooLargeError), ("--time-effect", "nan", InvalidInputError)],
)
def test_impossible_settings_are_refused(tmp_path, option, value, error):
    with pytest.raises(error):
        simulate("--mode", "classic", "--out", tmp_path / "log.csv", option, value)
