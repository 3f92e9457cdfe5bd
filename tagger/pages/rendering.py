"""Self-contained pages, from templates that escape all that they are given."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from tagger.pages import labels, tag_names
from tagger.system.replacing import PAGE_MARK

PAGE_END = "\n</body>\n</html>\n"

_templates = Environment(
    loader=PackageLoader("tagger.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    by_word_class=tag_names.by_word_class,
    clipped=labels.clipped,
    colour=tag_names.colour_of,
    meaning=tag_names.meaning_of,
    percent=labels.percent,
    points=labels.points,
    probability=labels.probability,
    spelled_out=tag_names.spelled_out,
    thousands="{:,}".format,
    word_class=tag_names.word_class_of,
)


def render(name: str, title: str, **values: Any) -> str:
    """The page that the template and the style sheet of this name make."""
    return page_start(title, ["tables", name]) + fragment(name, title=title, **values) + PAGE_END


def fragment(name: str, **values: Any) -> str:
    return _templates.get_template(f"{name}.html").render(values)


def page_start(title: str, sheets: Sequence[str], handlers: Sequence[str] = ()) -> str:
    """Up to and including <body>. The page can load nothing, and run only these event handlers."""
    hashes = [b64encode(sha256(handler.encode()).digest()).decode() for handler in handlers]
    css = styles("page", "tokens", *sheets)
    return fragment("head", title=title, mark=PAGE_MARK, hashes=hashes, css=css)


def styles(*names: str) -> str:
    sheets = (files("tagger.pages") / "styles" / f"{name}.css" for name in names)
    return "".join(sheet.read_text("utf-8") for sheet in sheets)
