import pytest
from playwright.sync_api import expect

from tests.support.browsing import (
    PHONE,
    open_game,
    percent,
    run_curl,
    shown_request,
    sideways_overflow,
)

NUMBERS = {"1/2": 0.5, "1,5": 1.5, "0,125": 0.125, "-3 / 4": -0.75, "\u22122": -2, " 1e2 ": 100}
NO_NUMBERS = ["", "c", "1/0", "1/2/3", "1 1/2", "1,5,0", "1.000,5", "0x10", "1e999", "1/1e999"]


@pytest.fixture
def payoff(page):
    """The first field of the person's own game."""
    open_game(page)
    page.locator("#game").select_option(label="Your own game")
    return page.get_by_label("Your points when you play up and it plays left")


def test_an_edited_game_shows_people_beside_nash_and_can_be_played(page):
    open_game(page)
    page.get_by_label("The bot's points when you play defect and it plays cooperate").fill("0.5")
    expect(page.locator("#game option:checked")).to_have_text("Your own game")
    assert shown_request(page.locator("#editor"))["col_payoffs"] == [[3, 5], [0.5, 1]]
    people = [f"People{percent(p)}" for p in run_curl(page.locator("#editor"))["col"]]
    bars = [people[0], "Theory0%", people[1], "Theory100%"]
    expect(page.locator("#col-play .bar")).to_have_text(bars)

    points = {"cooperate": ["5", "0.5"], "defect": ["1", "1"]}
    move = run_curl(page.locator("#match"))["move"]
    page.get_by_role("button", name="Defect").click()
    expect(page.locator("#your-points, #bot-points")).to_have_text(points[move])


def test_a_game_grows_and_keeps_its_payoffs(page, payoff):
    page.get_by_label("Your choices").select_option("3")
    assert shown_request(page.locator("#editor"))["row_payoffs"] == [[32, 4], [4, 8], [0, 0]]
    page.get_by_role("button", name="Move 3").click()
    expect(page.locator("#verdict")).to_contain_text("0 points for you, 0 for the bot")


def test_fractions_and_decimal_commas_are_read_as_written(page, payoff):
    for text, number in NUMBERS.items():
        payoff.clear()
        payoff.press_sequentially(text)
        assert shown_request(page.locator("#editor"))["row_payoffs"][0][0] == number
    payoff.fill("1,5")
    expect(page.locator("#read-as")).to_have_text("Reading 1,5 as 1.5.")


def test_what_is_no_number_is_named_and_leaves_no_stale_results(page, payoff):
    alert = page.locator("#editor").get_by_role("alert")
    for text in NO_NUMBERS:
        payoff.fill(text)
        expect(alert).to_contain_text("you play up and it plays left must be a number")
    payoff.fill("1,500")
    expect(alert).to_contain_text("could be 1500 or 1.5")
    expect(payoff).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#first-play:visible, .curl:visible")).to_have_count(0)
    expect(page.get_by_role("button", name="Up")).to_be_disabled()

    payoff.fill("2")
    expect(page.locator("#first-play")).to_be_visible()
    expect(page.get_by_role("button", name="Up")).to_be_enabled()


def test_typing_a_payoff_plays_no_move(page):
    open_game(page, "chicken")
    page.locator("#payoffs input").first.clear()
    page.keyboard.type("12")
    expect(page.locator("#payoffs input").first).to_have_value("12")
    assert shown_request(page.locator("#match"))["earlier"] == []


def test_no_value_is_cut_off_on_a_small_phone(page, payoff):
    page.set_viewport_size(PHONE)
    for size in ("2", "6"):
        page.get_by_label("Your choices").select_option(size)
        page.get_by_label("The bot's choices").select_option(size)
        payoff.fill("-12345.678")
        expect(page.locator("#col-play .action")).to_have_count(int(size))
        hidden = "fields => fields.map(field => field.scrollWidth - field.clientWidth)"
        assert set(page.locator("#payoffs input").evaluate_all(hidden)) == {0}
        assert sideways_overflow(page) == 0
