"""Fill the pages' templates. Whatever users wrote is escaped."""

from pathlib import Path

import jinja2
from starlette.responses import HTMLResponse

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
)


def page(name: str, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(name).render(values))
