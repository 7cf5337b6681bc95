"""Jinja rendering, and the static files."""

import zlib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from everkeep.policy.marker import sets_mode
from everkeep.text.formatting import printable
from everkeep.text.markdown.metadata import MARKDOWN_SUFFIXES
from everkeep.ui.url_ids import id_of
from everkeep.vault.paths import escape_name

if TYPE_CHECKING:
    import jinja2

STATIC_TYPES = {
    "base.css": "text/css",
    "pages.css": "text/css",
    "pages.js": "text/javascript",
    "uploads.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}


@cache
def static_file(name: str) -> bytes:
    return (files(__package__) / "static" / name).read_bytes()


@cache
def _static_address(name: str) -> str:
    """Changes with the content, so that browsers may keep the file for ever."""
    return f"/static/{name}?v={zlib.crc32(static_file(name)):x}"


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("everkeep.ui"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        static=_static_address, sets_mode=sets_mode, MARKDOWN_SUFFIXES=MARKDOWN_SUFFIXES
    )
    environment.filters.update(id=id_of, name=lambda name: escape_name(str(name)))
    return environment


def render(template: str, /, **values: object) -> str:
    return printable(_environment().get_template(template).render(values))
