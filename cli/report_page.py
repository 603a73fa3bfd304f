"""Fills the report's template, so that users' text stays text."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..files import results
from . import report_groups, report_texts, report_words

# Controls, direction marks, invisible spaces and halves of characters. The joiners stay: emoji and scripts need them.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)


def _visible(value: object) -> object:
    """Applied to all that the template prints, before HTML is escaped."""
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return _UNSEEN.sub(lambda match: match.group().encode("unicode_escape").decode(), value)


def _percent(count: int, total: int, digits: int = 1) -> str:
    """A share that is never rounded to none or to all."""
    share, step = 100 * count / total, 10**-digits
    if 0 < share < step:
        return f"<{step:g}%"
    if 100 - step < share < 100:
        return f">{100 - step:g}%"
    return f"{share:.{digits}f}%"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def render(**values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "counted": _counted, "number": "{:,}".format}
    for module in (results, report_groups, report_texts, report_words):
        environment.globals.update({name: limit for name, limit in vars(module).items() if name.isupper()})
    return environment.get_template("report.html").render(values)
