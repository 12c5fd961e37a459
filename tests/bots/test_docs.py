import re

import pytest

from tests.support.pages import DOCS


@pytest.mark.parametrize(
    ("page", "printed"), [("platforms.md", r"[CD] False\n"), ("bots.md", r"Adaptive Bot.*")]
)
def test_the_python_on_a_page_runs(page, printed, server, capsys):
    text = (DOCS / page).read_text(encoding="utf-8")
    code = "".join(re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
    if "axelrod" in code:
        pytest.importorskip("axelrod")
    exec(code.replace('"http://127.0.0.1:3000", timeout=0.5', f"{server.url!r}, timeout=60"), {})
    assert re.search(printed, capsys.readouterr().out)
