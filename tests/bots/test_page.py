import json
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import program
from tests.support.server import running_server

GAME = {"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}, "rounds": 10}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server):
    """The page, which must raise no error and ask nothing of another host."""
    with browser.new_context(base_url=server.url) as context:
        page, errors, asked = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: asked.append(request.url))
        page.goto("/")
        expect(page.locator("#cluster")).to_have_text("not known yet")
        expect(page.locator("#row-play .action")).to_have_count(2)
        yield page
    assert errors == []
    assert [url for url in asked if not url.startswith("http://127.0.0.1:")] == []


def percent(p):
    return f"{int(100 * p + 0.5)}%"


def run_curl(page, section):
    command = page.locator(f"{section} pre").inner_text()
    return json.loads(subprocess.run(command, shell=True, capture_output=True, check=True).stdout)


def test_each_move_shows_the_prediction_the_score_and_the_cluster(page, predictor):
    human, bot, forecasts = "CCDDC", "", []
    for n, move in enumerate(human):
        history = {"human": human[:n], "bot": bot}
        answer = predictor.recommend_move(game=GAME, earlier=[], history=history)
        bot += answer["move"]
        forecasts.append(answer["p_cooperate"])
        page.get_by_role("button", name="Cooperate" if move == "C" else "Defect").click()
        expect(page.locator("#verdict")).to_contain_text(percent(forecasts[-1]))
    expect(page.locator("#rounds .C, #rounds .D")).to_have_text([*human, *bot])
    paid = {"CC": 3, "CD": 0, "DC": 5, "DD": 1}
    points = sum(paid[b + h] for b, h in zip(bot, human, strict=True))
    called = sum((p >= 0.5) == (h == "C") for p, h in zip(forecasts, human, strict=True))
    cluster = predictor.assign_cluster(history={"player": human, "partner": bot})["cluster"]
    expect(page.locator("#bot-points")).to_have_text(str(points))
    expect(page.locator("#called")).to_have_text(f"{called} of 5")
    expect(page.locator("#cluster")).to_have_text(cluster["name"].replace("_", " "))
    assert run_curl(page, "#match")["values"] == pytest.approx(answer["values"])


def test_the_keyboard_alone_plays_on_into_a_second_match_and_starts_over(page):
    page.keyboard.type("d" * 10 + "C")
    expect(page.locator("#rounds caption")).to_have_text("Match 2: 1 of 10 rounds played")
    expect(page.locator("#match pre")).to_contain_text('"earlier":[{"human":"DDDDDDDDDD"')
    for key in ["Tab"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#called")).to_have_text("0 of 0")
    for key in ["Tab", "Space"]:
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_contain_text("you cooperated")


def test_an_edited_matrix_shows_people_beside_nash(page):
    page.locator("#preset").select_option(index=1)
    page.get_by_label("Column player's payoff at B, V").fill("2.5")
    answer = run_curl(page, "#matrix")
    expect(page.locator("#matrix pre")).to_contain_text('"col_payoffs":[[3,5],[2.5,1]]')
    people = [f"People{percent(p)}" for p in answer["col"]]
    expect(page.locator("#col-play .bar")).to_have_text(
        [people[0], "Nash100%", people[1], "Nash0%"]
    )


def test_a_blank_payoff_is_named_and_hides_the_stale_answer(page):
    page.get_by_label("Row player's payoff at A, W").fill("")
    expect(page.locator("#matrix .error")).to_contain_text("at A, W must be a number")
    expect(page.locator("#play")).to_be_hidden()


def test_a_move_that_the_service_missed_is_reported_and_not_counted(page):
    page.context.set_offline(True)
    page.keyboard.press("c")
    expect(page.locator("#match .error")).to_contain_text("did not answer")
    page.context.set_offline(False)
    page.keyboard.press("d")
    expect(page.locator("#verdict")).to_contain_text("you defected")
    expect(page.locator("#called")).to_contain_text("of 1")


def test_the_largest_matrix_fits_a_small_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.locator("#row-count").select_option("5")
    page.locator("#col-count").select_option("5")
    expect(page.locator("#col-play .action")).to_have_count(5)
    expect(page.get_by_label("Row player's payoff at A, V")).to_have_value("32")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_it_links_the_api_reference(page):
    page.get_by_role("link", name="API reference").click()
    expect(page.locator("body")).to_contain_text("/recommend-move")


def test_it_asks_for_a_key_where_one_is_needed_and_keeps_it_out_of_the_curl(page):
    key = "a-key-for-the-page-test"
    with running_server(env={"NEXTMOVE_API_KEYS": key}) as guarded:
        page.goto(guarded.url)
        expect(page.locator(".error:visible")).to_have_count(2)
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
        expect(page.locator("#play")).to_be_visible()
        expect(page.locator("#cluster")).to_have_text("not known yet")
        expect(page.locator("#matrix pre")).to_contain_text("Bearer $NEXTMOVE_KEY")
