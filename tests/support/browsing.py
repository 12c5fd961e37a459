"""What a visitor does on the service's pages."""

import json
import os
import shlex

from playwright.sync_api import expect

from tests.support.programs import run

KEY = "a-key-for-the-page-test"
PHONE = {"width": 320, "height": 640}


def percent(p):
    return f"{int(100 * p + 0.5)}%"


def sideways_overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def shown_request(part):
    """The body of the curl command in `part` of a page."""
    return json.loads(shlex.split(part.locator(".command").text_content())[-1])


def run_curl(part, **variables):
    """The answer to the curl command in `part` of a page, from a real shell."""
    command = part.locator(".command").text_content()
    return json.loads(run("sh", "-c", command, env=os.environ | variables))


def enter_key(page, key):
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Enter")


def open_game(page, name=None):
    page.goto("/")
    if name:
        page.locator("#game").select_option(name)
    settle(page)


def settle(page):
    """Wait until each card shows the answer to its latest question."""
    expect(page.locator(".card.answered:not(.asking)")).to_have_count(2)


def play(page, keys):
    """Press each key, once the bot is ready for it."""
    for key in keys:
        settle(page)
        page.keyboard.press(key)


def moves_on_show(page, side):
    heading = page.get_by_role("rowheader", name=side, exact=True)
    return page.locator("#rounds tr").filter(has=heading).locator("td:not(:empty)")
