import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import KEY
from tests.support.programs import program
from tests.support.server import running_server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package")
def guarded():
    with running_server(env={"NEXTMOVE_API_KEYS": KEY}) as running:
        yield running


@pytest.fixture
def page(browser, server):
    """An empty tab. What it opens must raise no error and ask nothing of another host."""
    with browser.new_context(base_url=server.url, reduced_motion="reduce") as context:
        page, errors, asked = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert errors == []
    assert [url for url in asked if not url.startswith("http://127.0.0.1:")] == []
