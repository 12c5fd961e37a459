import pytest
from playwright.sync_api import expect

from tests.support.browsing import (
    KEY,
    enter_key,
    moves_on_show,
    open_game,
    play,
    run_curl,
    shown_request,
)

OVERLOADED = {"error": {"code": "overloaded", "message": "too busy", "field": None}}
OUTAGES = {
    "unreachable": lambda asked: asked.abort(),
    "overloaded": lambda asked: asked.fulfill(status=503, json=OVERLOADED),
    "a proxy's page": lambda asked: asked.fulfill(status=502, body="<h1>Bad gateway</h1>"),
}


def alert(page, card):
    return page.locator(card).get_by_role("alert")


@pytest.mark.parametrize("outage", OUTAGES.values(), ids=list(OUTAGES))
def test_an_outage_shows_and_no_round_is_doubled_or_dropped(page, outage):
    open_game(page)
    page.route("**/recommend-move", lambda asked: outage(asked))
    play(page, "c")
    expect(alert(page, "#match")).to_contain_text("keeps trying")
    expect(page.get_by_role("button", name="Cooperate")).to_be_disabled()
    expect(page.locator("#kind")).to_be_hidden()
    page.keyboard.type("ccc")
    page.unroute("**/recommend-move")
    play(page, "d")
    expect(moves_on_show(page, "You")).to_have_text(["C", "D"])
    assert shown_request(page.locator("#match"))["history"]["human"] == ["cooperate", "defect"]


def test_quick_moves_outlast_a_slow_service_and_those_made_while_it_is_paused_do_not(page):
    open_game(page)
    waiting = []
    page.route("**/recommend-move", lambda asked: waiting.append(asked), times=1)
    page.locator("#moves").evaluate("moves => [0, 1, 1].forEach(n => moves.children[n].click())")
    expect(alert(page, "#match")).to_contain_text("Waiting for the service")
    expect(page.locator("#held")).to_contain_text("defect, defect")
    page.keyboard.type("ccc")
    waiting.pop().continue_()
    expect(moves_on_show(page, "You")).to_have_text(["C", "D", "D"])
    expect(page.locator("#held")).to_be_hidden()
    play(page, "d")
    expect(moves_on_show(page, "You")).to_have_text(["C", "D", "D", "D"])


def test_a_late_answer_about_another_game_is_not_shown(page):
    open_game(page)
    waiting = []
    page.route("**/predict-distribution", lambda asked: waiting.append(asked), times=1)
    page.locator("#game").select_option("rock_paper_scissors")
    expect(alert(page, "#editor")).to_contain_text("Waiting for the service")
    expect(page.locator("#first-play")).to_be_hidden()
    page.locator("#game").select_option("stag_hunt")
    expect(page.locator("#row-play b")).to_have_text(["Stag", "Hare"])
    with page.expect_event("requestfinished", lambda asked: "rock" in (asked.post_data or "")):
        waiting.pop().continue_()
    play(page, "s")
    expect(page.locator("#row-play b")).to_have_text(["Stag", "Hare"])


def test_a_refusal_gives_its_cause_and_leaves_no_stale_results(page):
    open_game(page)
    play(page, "c")
    expect(page.locator("#kind")).to_be_visible()
    refusal = {"error": {"code": "invalid", "message": "game: <b>no</b>", "field": "game"}}
    page.route("**/*", lambda asked: asked.fulfill(status=422, json=refusal))
    page.locator("#game").select_option("chicken")
    for card in ("#match", "#editor"):
        expect(alert(page, card)).to_have_text("The service refused this: game: <b>no</b>")
    expect(page.locator(".live:visible, #reading:visible")).to_have_count(0)


def test_a_page_opened_during_an_outage_starts_when_it_ends(page):
    page.route("**/games", lambda asked: asked.abort())
    page.goto("/")
    expect(page.locator("#loading")).to_contain_text("keeps trying")
    page.unroute("**/games")
    expect(page.get_by_role("button", name="Cooperate")).to_be_visible()


def test_a_wrong_key_is_explained_and_the_form_stays(page, guarded):
    page.goto(guarded.url)
    expect(page.locator("#key-form")).to_contain_text("NEXTMOVE_API_KEYS")
    enter_key(page, "not-the-key")
    expect(alert(page, "#key-form")).to_contain_text("refused that key. Check that all of it")
    enter_key(page, KEY.replace("-", "\u2019", 1))
    expect(alert(page, "#key-form")).to_contain_text("the character [\u2019]")
    expect(page.get_by_label("API key")).to_be_visible()


def test_a_key_pasted_in_curly_quotes_works_and_is_kept_out_of_the_curl(page, guarded):
    page.goto(guarded.url)
    enter_key(page, f" \u201c{KEY}\u201d\u200b")
    expect(page.locator("#key-form")).to_be_hidden()
    page.reload()
    expect(page.locator(".card.answered")).to_have_count(2)
    for card in (page.locator("#match"), page.locator("#editor")):
        expect(card.locator(".curl")).to_contain_text("export NEXTMOVE_KEY=")
        expect(card).not_to_contain_text(KEY)
        assert "model" in run_curl(card, NEXTMOVE_KEY=KEY)
