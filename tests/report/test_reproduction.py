import pytest
from typer.testing import CliRunner

from nextmove.cli import app
from nextmove.errors import InvalidInputError
from nextmove.evaluation.metrics import Estimate
from nextmove.evaluation.report.section import Section, Table
from nextmove_training.studies import experiment
from nextmove_training.studies.experiment import Experiment, published_sections
from nextmove_training.studies.reproduction import differences, find_experiments, rebuild


def section(*cells):
    table = Table(caption="Scores", columns=["Model", "Loss"], rows=[["net", c] for c in cells])
    return Section(title="A study", tables=[table])


def reproduce(*arguments):
    return CliRunner().invoke(app, ["reproduce", *map(str, arguments)], catch_exceptions=False)


def test_every_experiment_has_a_published_result_and_the_reverse():
    assert {each.name for each in find_experiments([])} == set(published_sections())


def test_experiments_without_their_data_are_named(tmp_path):
    printed = reproduce("paper", "--data", tmp_path).stdout
    assert "Skipped paper-strategy-shares for want of repeated/DF2011.rda" in printed
    assert "Rebuilt 0" in printed


def test_a_published_result_is_rebuilt_from_the_data(data_folder):
    printed = reproduce("paper-strategy-shares", "--data", data_folder).stdout
    assert "Rebuilt 1 (1 as published)" in printed


@pytest.mark.parametrize(("name", "hint"), [("paper-x", "paper-clusters"), ("x", "oneshot")])
def test_an_unknown_name_is_refused_with_the_known_ones(name, hint):
    with pytest.raises(InvalidInputError, match=hint):
        find_experiments([name])


def test_a_figure_that_moves_is_caught(tmp_path, monkeypatch, capsys):
    def giving(loss):
        return [Experiment("paper-study", [], lambda _: section(Estimate(loss, 0.2, 0.3)))]

    monkeypatch.setattr(experiment, "PUBLISHED", tmp_path)
    assert rebuild(giving(0.25), tmp_path, republish=False) == ["paper-study"]
    rebuild(giving(0.25), tmp_path, republish=True)
    assert rebuild(giving(0.252), tmp_path, republish=False) == []
    assert rebuild(giving(0.26), tmp_path, republish=False) == ["paper-study"]
    assert "net: Loss is 0.2600" in capsys.readouterr().out


@pytest.mark.parametrize("rebuilt", [section(None), section(0.5, 0.5), Section(title="A study")])
def test_a_figure_that_appears_or_disappears_is_a_difference(rebuilt):
    assert len(differences(section(0.5), rebuilt)) == 1
