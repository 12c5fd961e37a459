"""Sections as one self-contained HTML page: no script, and nothing to fetch."""

import base64
from collections.abc import Sequence

import jinja2

from nextmove.evaluation.report.plots import draw
from nextmove.evaluation.report.section import Plot, Section


def render_page(title: str, sections: Sequence[Section]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["image"] = _image
    return environment.get_template("page.html").render(title=title, sections=sections)


def _image(plot: Plot) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(draw(plot)).decode()
