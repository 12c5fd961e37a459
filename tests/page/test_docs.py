import pytest
from playwright.sync_api import expect

from tests.support.browsing import KEY, PHONE, enter_key, run_curl, sideways_overflow

FIELD_NAMES = "xpath=.//h4[.='{}']/following-sibling::ul/li/code"


@pytest.fixture(scope="module")
def openapi(server):
    return server.http.get("/docs.json").json()


def open_docs(page, url="/docs"):
    page.goto(url)
    expect(page.locator("#predict-move")).to_be_visible()


def unfold(page, what="details"):
    page.locator(what).evaluate_all("all => all.forEach(each => each.open = true)")


def route(page, path):
    return page.locator(f"[id='{path[1:].replace('/', '-')}']")


def test_each_route_lists_its_fields_and_its_example_can_be_sent(page, openapi):
    def names(message):
        name = message["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
        return list(openapi["components"]["schemas"][name]["properties"])

    open_docs(page)
    unfold(page, ".route")
    for path, methods in openapi["paths"].items():
        card = route(page, path)
        card.get_by_role("button", name="Send").dispatch_event("click")
        expect(card.locator(".reply p")).to_have_text("Status 200")
        if post := methods.get("post"):
            listed = {h: card.locator(FIELD_NAMES.format(h)) for h in ("Request", "Answer")}
            expect(listed["Request"]).to_have_text(names(post["requestBody"]))
            expect(listed["Answer"]).to_have_text(names(post["responses"]["200"]))


def test_an_edited_example_is_what_is_sent_and_what_curl_sends(page):
    open_docs(page)
    card = route(page, "/predict-move")
    card.get_by_role("textbox").fill('{"it\'s <b>": 1}')
    card.get_by_role("button", name="Send").click()
    expect(card.locator(".reply p")).to_have_text("Status 422")
    expect(card.locator(".reply pre")).to_contain_text("it's <b>")
    assert run_curl(card)["error"]["field"] == "it's <b>"

    page.context.set_offline(True)
    card.get_by_role("button", name="Send").click()
    expect(card.get_by_role("alert")).to_contain_text("did not answer")
    expect(card.locator(".reply")).to_be_empty()


def test_unions_maps_nulls_and_recursion_are_put_in_words(page, openapi):
    null, node = {"type": "null"}, {"$ref": "#/components/schemas/Node"}
    share = {"type": "number", "minimum": 0, "maximum": 1}
    fields = {
        "optional": {"anyOf": [share, null]},
        "nullable": {"anyOf": [{"type": "string"}, null]},
        "moves": {
            "type": "array",
            "items": {"oneOf": [{"enum": ["C"]}, {"type": "integer"}, null]},
        },
        "shares": {"type": "object", "additionalProperties": share},
        "nodes": {"anyOf": [{"type": "object", "additionalProperties": node}, null]},
    }
    schemas = openapi["components"]["schemas"] | {
        "MoveRequest": {"type": "object", "properties": fields, "required": ["nullable"]},
        "Node": {"type": "object", "description": "A `node`.", "properties": {"next": node}},
    }
    document = openapi | {"components": {"schemas": schemas}}
    page.route("**/docs.json", lambda asked: asked.fulfill(json=document))
    open_docs(page)
    listed = route(page, "/predict-move").locator(".fields").first
    expect(listed.locator(".type")).to_have_text(
        [
            "number from 0 to 1",
            "text | null",
            'list of ("C" | integer | null)',
            "map from name to numbers from 0 to 1",
            "map from name to objects",
            "object",
        ]
    )
    expect(listed.locator("p")).to_have_text(["A node.", "A node."])
    expect(listed.locator("li:has(> .mark) > .name")).to_have_text("nullable")


def test_a_link_to_a_route_unfolds_it(page):
    open_docs(page, "/docs#predict-move-batch")
    expect(route(page, "/predict-move/batch").get_by_role("textbox")).to_be_in_viewport()


def test_an_example_asks_for_the_key_that_the_service_needs(page, guarded):
    open_docs(page, f"{guarded.url}/docs")
    card = route(page, "/predict-move")
    card.get_by_role("button", name="Send").click()
    expect(card.locator(".reply p")).to_have_text("Status 401")
    enter_key(page, KEY)
    expect(card.locator(".reply p")).to_have_text("Status 200")
    assert "move" in run_curl(card, NEXTMOVE_KEY=KEY)


def test_the_models_are_described_in_words(page, server):
    described = server.http.get("/model").json()
    page.goto("/about")
    expect(page.locator("main")).to_contain_text(f"version {described['model']}")
    manifest = described["manifest"]
    entries = [*manifest.pop("repeated").values(), *manifest.values()]
    entries = [entry for entry in entries if isinstance(entry, dict) and "training_data" in entry]
    expect(page.locator("#models .card")).to_have_count(len(entries))
    for source in (source for entry in entries for source in entry["training_data"]):
        expect(page.get_by_text(source["name"]).first).to_be_visible()


@pytest.mark.parametrize(("path", "card"), [("/docs", ".route"), ("/about", "#models .card")])
def test_it_fits_a_phone_and_follows_dark_mode(page, path, card):
    def brightness(style):
        colour = page.locator(card).first.evaluate(f"card => getComputedStyle(card).{style}")
        return sum(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) / 765

    page.set_viewport_size(PHONE)
    page.goto(path)
    assert brightness("backgroundColor") > 0.8 > 0.2 > brightness("color")
    page.emulate_media(color_scheme="dark")
    assert brightness("color") > 0.8 > 0.2 > brightness("backgroundColor")
    unfold(page)
    assert sideways_overflow(page) == 0
