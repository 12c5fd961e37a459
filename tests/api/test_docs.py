import json
import re
import subprocess

from nextmove.api.http.routes import ROUTES
from nextmove.settings import PREFIX, Settings
from tests.support.pages import DOCS

API = (DOCS / "api.md").read_text(encoding="utf-8")


def blocks(language, server):
    page = API.replace("http://127.0.0.1:3000", server.url)
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def test_the_curl_examples_give_the_answers_described(server):
    outputs = [subprocess.check_output(["sh", "-c", block]) for block in blocks("sh", server)]
    *answers, error = map(json.loads, outputs)
    assert [error] == [json.loads(block) for block in blocks("json", server)]
    assert len(answers) == 6
    for answer in answers:
        for item in answer.get("items", [answer]):
            assert [field for field in item if f"`{field}`" not in API] == []


def test_the_python_examples_run(server, capsys):
    for block in blocks("python", server):
        exec(block, {})
    assert "\nhistory.player\n" in capsys.readouterr().out


def test_every_field_of_a_request_is_described():
    for route in ROUTES.values():
        fields = route.endpoint.single.json_schema["properties"]
        assert [field for field in fields if not re.search(rf"`{field}[`.]", API)] == []


def test_every_setting_is_described_with_its_default():
    page = (DOCS / "configuration.md").read_text(encoding="utf-8")
    described = dict(re.findall(rf"^\| `{PREFIX}(\w+)` \| `?(.+?)`? \|", page, re.MULTILINE))
    assert set(described) == {name.upper() for name in Settings.model_fields}
    for name, field in Settings.model_fields.items():
        if isinstance(field.default, int | str):
            assert described[name.upper()] == str(field.default).lower()
