import pytest
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

from nextmove.cli import app
from nextmove.errors import InvalidInputError
from nextmove.evaluation.report.page import render_page
from nextmove.evaluation.report.plots import draw
from nextmove.evaluation.report.section import Plot, Section, Series, Table
from nextmove_training.studies.experiment import published_sections
from tests.support.programs import program
from tests.support.simulation import simulated_log

MARKUP = "<script>document.title = 'ran'</script> <b>$\\x$ & {{ 1 + 1 }}"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium", "chromium-browser"))


def opened(browser, path):
    """The page, once it is known to have fetched nothing and drawn every plot."""
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert all(page.locator("img").evaluate_all("images => images.map(i => i.naturalWidth)"))
    return page


def report(*arguments):
    CliRunner().invoke(app, ["report", *map(str, arguments)], catch_exceptions=False)


def test_without_a_log_the_report_shows_every_published_result(browser, tmp_path):
    report("--out", tmp_path / "report.html")
    page, sections = opened(browser, tmp_path / "report.html"), published_sections().values()
    assert page.locator("h2").all_inner_texts() == [section.title for section in sections]
    assert page.locator("img").count() == sum(len(section.plots) for section in sections) > 0


def test_a_log_gets_the_papers_whole_analysis(browser, tmp_path):
    simulated_log("dissipative", players=24, networks=1).write_csv(tmp_path / "log.csv")
    report(tmp_path / "log.csv", "--out", tmp_path / "report.html")
    text = opened(browser, tmp_path / "report.html").inner_text("main")
    for expected in ("Calibration", "Krzanowski–Lai", "t-SNE", "Long-run", "G-mean", "RFE LR"):
        assert expected in text
    assert "Left out" not in text


def test_a_pilot_too_small_for_classifiers_still_gets_a_report(tmp_path):
    (log := tmp_path / "log.csv").write_text("player,match,round,move,partner_move\na,1,1,C,D\n")
    report(log, "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "one cluster" in page
    assert page.count("Left out") == 2


def test_the_report_never_replaces_its_own_log(tmp_path):
    (log := tmp_path / "log.csv").write_text("player,match,round,move,partner_move\n")
    with pytest.raises(InvalidInputError, match="an input"):
        report(log, "--out", log, "--overwrite")


def test_options_for_a_log_are_refused_without_one(tmp_path):
    with pytest.raises(InvalidInputError, match="need a log"):
        report("--out", tmp_path / "report.html", "--mode", "classic")


def test_users_text_stays_text(browser, tmp_path):
    series = [Series(label=MARKUP, x=[MARKUP], y=[1])] * 2
    plot = Plot(kind="bar", title=f'"{MARKUP}', x_label=MARKUP, y_label=MARKUP, series=series)
    table = Table(caption=MARKUP, columns=[MARKUP], rows=[[MARKUP]])
    section = Section(title=MARKUP, text=MARKUP, tables=[table], plots=[plot])
    (tmp_path / "page.html").write_text(render_page(MARKUP, [section]), encoding="utf-8")
    page = opened(browser, tmp_path / "page.html")
    assert page.inner_text("body").count(MARKUP) == 7
    assert page.locator("script, b").count() == 0
    assert b"<script" not in draw(plot)
