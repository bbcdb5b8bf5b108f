"""The markup that is drawn once for every question of every paper.

It is in Jinja, which draws it about ten times as fast as Django's templates do.
"""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from courseware.exact import rounded
from grader.questions import markup

_environment = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
)
_environment.filters["inline"] = lambda text: Markup(markup.render_inline(text))
_environment.filters["points"] = lambda value: f"{rounded(value):f}"

macros: Any = _environment.get_template("ui/sheets.jinja").module
