"""What must hold across the whole package, and between it and its docs."""

import re
from pathlib import Path

import click
import pytest

from everkeep.cli.main import main
from everkeep.settings import KEYS
from tests import reference

TOP = Path(__file__).parents[1]
PAGES = [TOP / "README.md", TOP / "DOCS.md", *sorted(TOP.glob("docs/*.md"))]


def test_the_tool_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run python -m tests.reference"


def test_every_setting_and_command_is_documented():
    settings, commands = (
        (TOP / f"docs/{name}.md").read_text(encoding="utf-8") for name in ("settings", "command-line")
    )

    assert [key for key in KEYS if f"| `{key}` |" not in settings] == []
    assert [
        name for name in main.list_commands(click.Context(main)) if f"everkeep {name}" not in commands
    ] == []


def test_the_readme_lists_every_page():
    readme = (TOP / "README.md").read_text(encoding="utf-8")

    assert [page.name for page in TOP.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))

    assert [
        to for to in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose) if not (page.parent / to).exists()
    ] == []
