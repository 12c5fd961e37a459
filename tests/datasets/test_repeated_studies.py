import polars as pl
import pytest

from nextmove.evaluation.moves.baselines import fit_memory_one
from nextmove.files.logs.columns import ORDER, PLAYER, chosen_by_player
from nextmove_training.datasets import repeated as studies
from nextmove_training.datasets.repeated_corpus import link_players, load_corpus


@pytest.fixture(scope="module")
def nv_games(data_folder):
    return studies.load_nv_games(data_folder)


@pytest.mark.parametrize(
    ("load", "decisions", "people"),
    [
        (studies.load_dbf2011, 37_042, 266),
        (studies.load_df2011, 7_358, 266),
        (studies.load_frd2012, 13_126, 384),
        (studies.load_akata, 1_950, 195),
        (lambda folder: studies.load_dewey(folder, 1), 9_776, 719),
        (lambda folder: studies.load_dewey(folder, 2), 10_654, 738),
    ],
)
def test_each_study_has_its_published_size(data_folder, load, decisions, people):
    chosen = load(data_folder).filter(chosen_by_player())
    assert (len(chosen), chosen.n_unique(PLAYER)) == (decisions, people)
    assert chosen.n_unique(ORDER) == decisions


def test_partners_are_paired_rightly_in_dbf2011(data_folder):
    study = studies.load_dbf2011(data_folder)
    assert study["session"].n_unique() == 18
    assert fit_memory_one(study)[1:] == pytest.approx([0.969, 0.353, 0.345, 0.052], abs=1e-3)


def test_partners_are_paired_rightly_in_nv_games(nv_games):
    assert (len(nv_games), nv_games["session"].n_unique()) == (168_386, 30)
    assert fit_memory_one(nv_games)[1:] == pytest.approx([0.916, 0.403, 0.292, 0.067], abs=1e-3)


def test_linked_players_are_the_people_of_the_original_study(data_folder, nv_games):
    def last_four_matches(study):
        realized = pl.when(pl.col("noise") > 0).then("move_realized").fill_null("-")
        rounds = pl.col("move") + pl.col("partner_move") + realized
        late = pl.col("match").rank("dense", descending=True) <= 4
        return sorted(study.group_by(PLAYER).agg(play=rounds.filter(late).str.join())["play"])

    linked = link_players(nv_games).filter(study="FR")
    assert last_four_matches(linked) == last_four_matches(studies.load_frd2012(data_folder))


def test_the_corpus_counts_each_study_once(data_folder, nv_games, monkeypatch):
    monkeypatch.setattr(studies, "load_nv_games", lambda _: nv_games)
    corpus = load_corpus(data_folder).filter(chosen_by_player())
    assert len(corpus) == corpus.n_unique(ORDER) == 168_386 + 1_950 + 9_776 + 10_654
    in_corpus = dict(corpus["nv_game"].drop_nulls().cast(pl.String).value_counts().iter_rows())
    assert in_corpus == dict(nv_games["session"].value_counts().iter_rows())
