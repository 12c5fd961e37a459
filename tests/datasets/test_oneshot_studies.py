import numpy as np
import pytest

from nextmove_training.datasets import oneshot as data
from nextmove_training.oneshot.shipped import Corpus
from nextmove_training.studies.oneshot.cross_validation import (
    consecutive_blocks,
    folds_by_game,
    folds_by_session,
    folds_by_study,
)


@pytest.fixture(scope="module")
def corpus(data_folder):
    if not (data_folder / data.BOGOTA).is_file():
        pytest.skip("the data folder has no oneshot/prepared")
    return Corpus(data_folder)


@pytest.mark.parametrize(("study", "file"), [("zhu", "zhu2025"), ("cs236r", "cs236r")])
def test_the_upstream_files_give_the_prepared_games(corpus, data_folder, study, file):
    prepared = data.load_prepared(data_folder, f"oneshot/prepared/{file}.jsonl")
    for loaded, expected in zip(getattr(corpus, study), prepared, strict=True):
        assert (loaded.name, loaded.decisions) == (expected.name, expected.decisions)
        assert np.array_equal(loaded.game.payoffs, expected.game.payoffs)
        assert np.allclose(loaded.frequencies, expected.frequencies)


@pytest.mark.parametrize(
    ("study", "games", "decisions"), [("zhu", 1208, 93_460), ("bogota", 142, 13_841)]
)
def test_the_studies_have_their_published_sizes(corpus, study, games, decisions):
    observations = getattr(corpus, study)
    assert len({each.name for each in observations}) == games
    assert sum(each.decisions for each in observations) == decisions


def test_the_misprinted_game_and_repeated_observations_are_not_learned_from(corpus):
    learned = [each.name for each in corpus.apart_from([]) if each.source == "cs236r"]
    assert data.MISPRINTED not in learned
    assert len(learned) == 250 - 48 - 1


def test_fingerprints_find_every_overlap_within_cs236r(corpus, data_folder):
    groups, fingerprints = data.load_overlap(data_folder), {}
    for each in corpus.cs236r:
        for group in groups.get(each.name, ()):
            assert fingerprints.setdefault(group, each.fingerprint) == each.fingerprint


def test_no_fold_learns_from_a_game_equal_to_one_of_its_own(corpus, data_folder):
    groups = data.load_overlap(data_folder)

    def marks(observations):
        return {mark for each in observations for mark in (each.name, *groups.get(each.name, ()))}

    folds = [
        *consecutive_blocks(corpus.cs236r),
        *folds_by_game(corpus.zhu),
        *folds_by_session(corpus.callaway),
        *folds_by_study(corpus.bogota),
        *(data.load_prepared(data_folder, name) for name in data.TESTING_ONLY.values()),
    ]
    for fold in folds:
        training = corpus.apart_from(fold)
        assert len(training) > 2500
        assert marks(training).isdisjoint(marks(fold))


def test_a_fold_of_first_play_learns_from_no_round_of_its_own_sessions(corpus):
    folds = folds_by_session(corpus.callaway)
    assert [len(fold) for fold in folds] == [80] * 5
    learned = [each for each in corpus.apart_from(folds[0]) if each.source == "callaway"]
    assert len(learned) == 1600
    assert {each.session for each in learned}.isdisjoint(each.session for each in folds[0])
