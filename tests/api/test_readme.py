import json
import re
import subprocess

import pytest

from tests.support.pages import DOCS

README = (DOCS.parent / "README.md").read_text(encoding="utf-8")
CURLS = re.findall(r"^\$ (curl .*)\n(.*)", README, re.MULTILINE)


def cut_like(answer, shown):
    if isinstance(shown, dict):
        return {name: cut_like(answer[name], part) for name, part in shown.items()}
    return pytest.approx(answer, abs=0.0051)


def test_each_curl_gives_the_answer_shown(server):
    assert len(CURLS) == 5
    for command, printed in CURLS:
        command = command.replace("127.0.0.1:3000", server.url)
        answer = json.loads(subprocess.check_output(["sh", "-c", command]))
        shown = json.loads(printed.replace(", …", ""))
        assert shown == cut_like(answer, shown)


def test_the_python_example_runs(capsys):
    (example,) = re.findall(r"^```python\n(.*?)^```", README, re.DOTALL | re.MULTILINE)
    exec(example, {})
    assert capsys.readouterr().out.startswith("D 0.0")


def test_every_link_in_the_docs_leads_somewhere():
    root = DOCS.parent
    for page in [root / "README.md", *DOCS.rglob("*.md"), *root.glob("artifacts/*/*.md")]:
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
