import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.otree import PASSWORD
from tests.support.programs import program

expect.set_options(timeout=60_000)

LABELS = ['<b>"up"', "down & out"]
GAME = {
    "row_payoffs": [[2.5, 0], [3, 1]],
    "col_payoffs": [[2.5, 3], [0, 1]],
    "row_actions": LABELS,
    "col_actions": LABELS,
}


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a tab, in which no script may fail."""
    errors = []

    def open_tab(url):
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.goto(url)
        return page

    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        yield open_tab
    assert errors == []


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def test_two_people_finish_though_one_closes_their_tab_and_one_never_comes(study, visit):
    session = study.create(4, game=GAME, seconds_to_arrive=0)
    *stayers, closer = [visit(session.link(code)) for code in session.participants[:3]]
    for page in (*stayers, closer):
        click(page, "Next")
    click(closer, LABELS[0])
    closer.close()
    totals = [0, 0]
    for number in range(8):
        for page in stayers:
            click(page, LABELS[0])
        for seat, page in enumerate(stayers):
            title = f"Match {number // 4 + 1} of 2, round {number % 4 + 1} of 4 (result)"
            session.make_overdue(session.participants[2])
            expect(page.get_by_role("heading")).to_have_text(title)
            own, seen, earned, total = page.locator("form b").all_inner_texts()
            totals[seat] += float(earned)
            assert (own, earned) == (LABELS[0], {LABELS[0]: "2.5", LABELS[1]: "0"}[seen])
            assert float(total) == totals[seat]
        for page in stayers:
            click(page, "Next")
    for page, total in zip(stayers, totals, strict=True):
        expect(page.locator("form")).to_contain_text(f"Your total points: {total:g}.")


def test_a_wait_ends_by_itself_once_the_partner_is_overdue(study, visit):
    session = study.create(2)
    page = visit(session.link(session.participants[0]))
    click(page, "Next")
    click(page, "Cooperate")
    expect(page.get_by_text("Waiting for your partner")).to_be_visible()
    session.make_overdue(session.participants[1])
    expect(page.get_by_text("A computer program made this move")).to_be_visible()


def test_someone_who_lets_the_clock_run_out_is_told_that_they_were_replaced(study, visit):
    session = study.create(2, seconds_per_page=1)
    page = visit(session.link(session.participants[0]))
    expect(page.get_by_text("a computer program has taken your place")).to_be_visible()


def test_the_experimenter_is_told_of_a_missing_key_when_they_create_a_session(study, relay, visit):
    relay.status = 401
    page = visit(f"{study.http.base_url}/demo")
    page.locator("[name=username]").fill("admin")
    page.locator("[name=password]").fill(PASSWORD)
    with page.expect_navigation():
        page.locator("[name=password]").press("Enter")
    page.get_by_text("Prisoner's dilemma").click()
    expect(page.get_by_text("check NEXTMOVE_KEY").first).to_be_visible()
