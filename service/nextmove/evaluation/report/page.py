"""Sections as one self-contained HTML page: no script, and nothing to fetch."""

import base64
from collections.abc import Sequence

import jinja2

from nextmove.evaluation.report.glossary import how_to_read, terms_in
from nextmove.evaluation.report.plots import draw
from nextmove.evaluation.report.section import Plot, Rate, Section

_LEAD = "nextmove is a model that predicts what a person will do next in a game."


def render_page(title: str, sections: Sequence[Section], lead: str = "") -> str:
    """The page opens with `lead` and the sections' findings, and ends with the terms they use."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"image": _image, "how_to_read": how_to_read, "terms": terms_in}
    environment.tests["rate"] = lambda cell: isinstance(cell, Rate)
    used = {term for section in sections for term in terms_in(section)}
    return environment.get_template("page.html").render(
        title=title,
        lead=f"{_LEAD} {lead}",
        sections=sections,
        glossary=sorted(used, key=lambda term: term.name.lower()),
    )


def _image(plot: Plot) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(draw(plot)).decode()
