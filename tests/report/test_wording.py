"""What a stranger needs from a report: findings, explained terms, and which way is better."""

import re

import pytest
from pydantic import ValidationError

from nextmove.evaluation.metrics import Estimate
from nextmove.evaluation.report.glossary import how_to_read, terms_in, wording
from nextmove.evaluation.report.section import Plot, Section, Series, Table
from nextmove_training.studies import overview
from nextmove_training.studies.contests import Contest, contests
from nextmove_training.studies.experiment import published_sections

SECTIONS = {section.title: section for section in overview.overview_sections()}
ABBREVIATION = re.compile(r"\b[A-Z][A-Z\d]+\b|[\u03b1-\u03c9]")


def table(caption, *columns, rows=()):
    return Table(caption=caption, columns=columns, rows=rows)


@pytest.mark.parametrize("title", SECTIONS)
def test_every_abbreviation_in_a_published_section_is_in_the_glossary(title):
    patterns = [term.pattern for term in terms_in(SECTIONS[title])]
    for text in wording(SECTIONS[title]):
        assert ABBREVIATION.findall(re.sub("|".join(patterns), " ", text)) == []


def test_the_model_has_one_name():
    text = " ".join(line for section in SECTIONS.values() for line in wording(section))
    assert re.findall(r"(?i)shipped (?:recipe|model)|\bserved\b", text) == []


@pytest.mark.parametrize(
    ("part", "guide"),
    [
        (
            table("Scores", "Model", "Log loss", "Accuracy", "Calibration error"),
            "Log loss, Calibration error: lower is better. Accuracy: higher is better.",
        ),
        (table("Log loss in each study", "Study", "nextmove"), "Log loss: lower is better."),
        (table("Inputs", "Rise in log loss"), "Permutation: higher means that it matters more."),
        (table("Sizes", "Cluster", "Players"), ""),
    ],
)
def test_each_measure_says_which_way_is_better(part, guide):
    assert how_to_read(part) == guide


def test_a_plot_needs_both_axis_labels():
    with pytest.raises(ValidationError, match="y_label"):
        Plot(kind="line", title="A", x_label="x", y_label="", series=[Series(label="", x=[], y=[])])


def test_a_contest_is_against_the_best_baseline_whichever_way_the_table_lies():
    rows = [["nextmove", Estimate(0.3, 0.2, 0.4)], ["Nash", 5.0], ["Uniform", 0.6]]
    by_model = Section(title="A", tables=[table("Scores", "Model", "Log loss", rows=rows)])
    columns = ["Study", "nextmove", "Uniform", "Share saved"]
    by_study = Section(title="A", tables=[table("Log loss", *columns, rows=[["b", 0.3, 0.6, 0.5]])])
    assert list(contests(by_model)) == [Contest("A", 0.3, "Uniform", 0.6)]
    assert list(contests(by_study)) == [Contest("b", 0.3, "Uniform", 0.6)]


def test_the_findings_follow_the_published_tables(monkeypatch):
    rows = [["nextmove", 0.5], ["Memory-one table", 0.4]]
    worse = Section(title="A", tables=[table("Scores", "Model", "Log loss", rows=rows)])
    kept = {name: s for name, s in published_sections().items() if not name.startswith("repeated")}
    monkeypatch.setattr(overview, "published_sections", lambda: kept | {"repeated-dbf2011": worse})
    headline = overview.overview_sections()[0].findings[0]
    assert "in 0 of 1 tests" in headline
    assert "25.0% higher" in headline


def test_a_mean_skill_is_no_contest_and_the_counts_are_a_baseline():
    rows = [["Mean skill", 0.3, 0.2, 0.0], ["b", 0.5, 0.6, 0.7]]
    losses = table("Log loss", "Study", "nextmove", "Counts", "Uniform", rows=rows)
    assert list(contests(Section(title="A", tables=[losses]))) == [Contest("b", 0.5, "Counts", 0.6)]
