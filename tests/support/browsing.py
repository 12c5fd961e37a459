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
    expect(page.locator(".card.answered")).to_have_count(2)


def play(page, keys):
    """Press each key, and wait until its round is on show."""
    for key in keys:
        before = page.locator("#hits").text_content()
        expect(page.locator("#moves button").first).to_be_enabled()
        page.keyboard.press(key)
        expect(page.locator("#hits")).not_to_have_text(before)


def moves_on_show(page, side="You"):
    row = page.locator("#rounds tr").filter(has=page.get_by_role("rowheader", name=side))
    return row.locator("td:not(:empty)")
