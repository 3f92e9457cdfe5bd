"""Self-contained HTML pages, from templates that escape all that they are given."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from tagger.evaluation.explanation import probability
from tagger.evaluation.tables import clipped, percent, points
from tagger.formats.html import colour_of, page_head, spelled_out

_templates = Environment(
    loader=PackageLoader("tagger.evaluation"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    clipped=clipped,
    colour=colour_of,
    percent=percent,
    points=points,
    probability=probability,
    spelled_out=spelled_out,
    thousands="{:,}".format,
)


def render(name: str, title: str, **values: Any) -> str:
    """The page that the template and the style sheet of this name make."""
    body = _templates.get_template(f"{name}.html").render(title=title, **values)
    return f"{page_head(title, 'tables', name)}{body}\n</body>\n</html>\n"
