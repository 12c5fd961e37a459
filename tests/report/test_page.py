import re

import polars as pl
import pytest
from playwright.sync_api import sync_playwright
from typer.testing import CliRunner

from nextmove.bundles.bundle import open_bundle
from nextmove.cli import app
from nextmove.errors import InvalidInputError
from nextmove.evaluation.report.page import render_page
from nextmove.evaluation.report.plots import draw
from nextmove.evaluation.report.section import Plot, Section, Series, Table
from nextmove_training.studies.experiment import published_sections
from tests.support.mixed_logs import habitual_play, saved
from tests.support.programs import program
from tests.support.simulation import simulated_log

MARKUP = "<script>document.title = 'ran'</script> <b>$\\x$ & {{ 1 + 1 }}"
PHONE = {"width": 390, "height": 844}
CUT_OFF = """parts => parts
    .filter(p => p.getBoundingClientRect().right > innerWidth || p.scrollWidth > p.clientWidth)
    .map(p => p.textContent)"""
CUT_OFF_IN_PLOTS = """images => images.flatMap(image => {
    const bytes = Uint8Array.fromBase64(image.src.split(",")[1]);
    const svg = new TextDecoder().decode(bytes);
    const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
    const plot = document.body.appendChild(parsed.documentElement);
    const frame = plot.getBoundingClientRect();
    const outside = [...plot.querySelectorAll("text")].filter(text => {
        const box = text.getBoundingClientRect();
        return box.left < frame.left - 1 || box.right > frame.right + 1
            || box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
    });
    plot.remove();
    return outside.map(text => text.textContent);
})"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium", "chromium-browser"))


def opened(browser, path):
    """The page on a phone, where it must fetch nothing, draw every plot and cut off no text."""
    page, requests = browser.new_page(viewport=PHONE), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert all(page.locator("img").evaluate_all("images => images.map(i => i.naturalWidth)"))
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.locator("figcaption, caption, h1, h2, p, li, dd").evaluate_all(CUT_OFF) == []
    assert page.locator("img").evaluate_all(CUT_OFF_IN_PLOTS) == []
    return page


def report(*arguments):
    CliRunner().invoke(app, ["report", *map(str, arguments)], catch_exceptions=False)


def test_without_a_log_the_report_shows_every_published_result(browser, tmp_path):
    report("--out", tmp_path / "report.html")
    page, sections = opened(browser, tmp_path / "report.html"), published_sections().values()
    titles = [
        "Findings",
        "Contents",
        "Introduction",
        *(each.title for each in sections),
        "Glossary",
    ]
    assert page.locator("h2").all_inner_texts() == titles
    assert "Short Memory-Based Human Strategy Modeling" in page.inner_text("#section-1")
    page.get_by_role("link", name="δ", exact=True).first.click()
    assert "another round" in page.inner_text("dt:target + dd")
    assert page.locator("img").count() == sum(len(section.plots) for section in sections) > 0


def test_a_log_gets_the_papers_whole_analysis(browser, tmp_path):
    simulated_log("dissipative", players=24, networks=1).write_csv(tmp_path / "log.csv")
    report(tmp_path / "log.csv", "--out", tmp_path / "report.html")
    text = opened(browser, tmp_path / "report.html").inner_text("main")
    for expected in ("Calibration", "Krzanowski–Lai", "t-SNE", "Long-run", "G-mean", "RFE LR"):
        assert expected in text
    assert "Left out" not in text
    assert len(set(re.findall(r"[\d,]+ players", text))) == 1
    assert len(set(re.findall(r"([\d,]+) (?:decisions|moves in)", text))) == 1


def test_a_report_says_what_it_used(browser, tmp_path):
    (log := tmp_path / "a b.csv").write_text("id,round,move,partner_move\na,1,C,D\n")
    options = ["--column", "player=id", "--continuation", "0.5", "--unknown-past"]
    report(log, *options, "--seed", "3", "--out", tmp_path / "report.html")
    page = opened(browser, tmp_path / "report.html")
    used = dict(row.split("\t") for row in page.locator("#section-1 tr").all_inner_texts())
    assert used["File"] == str(log)
    assert sorted(used["Options"].split()) == sorted([*options, "--seed", "3"])
    assert used["Game"] == "payoffs not stated; δ 0.5"
    assert open_bundle().manifest.version in used["Bundle"]
    assert "does not state the game" in page.inner_text("#findings")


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
    section = Section(title=MARKUP, findings=[MARKUP], text=MARKUP, tables=[table], plots=[plot])
    (tmp_path / "page.html").write_text(render_page(MARKUP, [section], MARKUP), encoding="utf-8")
    page = opened(browser, tmp_path / "page.html")
    assert page.inner_text("body").count(MARKUP) == 9
    assert page.locator("script, b").count() == 0
    assert b"<script" not in draw(plot)


def rows_of(page, caption):
    """Each row of the table under `caption`, as its cells' text by heading."""
    rows = page.locator("figure", has_text=caption).locator("tr").all()
    headings, *cells = (row.locator("th, td").all_text_contents() for row in rows)
    return {row[0]: dict(zip(headings, row, strict=True)) for row in cells}


def test_a_mixed_log_gets_the_papers_method_for_each_kind_of_game(browser, tmp_path):
    play = habitual_play("rps", "dilemma").filter((pl.col("match") == 0) | (pl.col("round") < 3))
    report(*saved(play, tmp_path), "--out", tmp_path / "report.html")
    page = opened(browser, tmp_path / "report.html")
    titles = page.locator("h2").all_inner_texts()
    assert {"Clusters: prisoner's dilemmas", "Clusters: other games"} <= set(titles)
    assert "Rock, paper, scissors" in page.inner_text("#section-1")
    *clusters, everyone = rows_of(page, "did each thing").values()
    assert (everyone["Players"], everyone["Decisions"]) == ("12", "240")
    assert sum(int(each["Players"]) for each in clusters) == 12
    stayers = [each for each in clusters if each["Repeat after win"].startswith("1.00")]
    assert sum(int(each["Players"]) for each in stayers) == 4
    assert {each["Switch back"] for each in stayers} == {""}
    scores = rows_of(page, "Accuracy in each cluster")
    assert [row["Decisions"] for row in scores.values()] == [
        row["Decisions"] for row in [*clusters, everyone]
    ]
    assert min(float(scores[each["Cluster"]]["nextmove"]) for each in stayers) > 0.8
    own = rows_of(page, "Accuracy of each cluster's own classifiers")
    assert min(float(own[each["Cluster"]]["GBDT"]) for each in stayers) > 0.8
    ways = rows_of(page, "Accuracy of each classifier")
    assert list(ways) == ["Pooled", "Clustered on the whole record", "Clustered forward-only"]
