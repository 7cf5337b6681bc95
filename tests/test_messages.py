"""Codes and values are spelled in the source and in the catalogue. No type checker compares the two."""

import ast
import json
import re
import tomllib
from pathlib import Path
from string import Formatter

import everkeep
from everkeep.errors import EverkeepError
from everkeep.messages.message import Message, template_of

PACKAGE = Path(everkeep.__file__).parent
CODES = {
    f"{file.stem}.{name}"
    for file in PACKAGE.glob("messages/*.toml")
    for name in tomllib.loads(file.read_text())
}


def fields_of(*templates):
    parsed = (field for template in templates for _, field, _, _ in Formatter().parse(template))
    return {field.partition(".")[0] for field in parsed if field}


def source_nodes():
    return (node for file in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(file.read_text())))


def makes_a_message(call):
    name = ast.unparse(call.func)
    return name in ("Message", "super().__init__") or name.endswith("Error")


def test_every_code_in_use_has_a_text_and_gets_its_values():
    calls = [
        node
        for node in source_nodes()
        if isinstance(node, ast.Call) and node.args and makes_a_message(node)
        if isinstance(node.args[0], ast.Constant) and re.fullmatch(r"\w+\.\w+", str(node.args[0].value))
    ]

    assert len(calls) > 300
    for call in calls:
        code, given = call.args[0].value, {keyword.arg for keyword in call.keywords}
        assert code in CODES
        assert None in given or len(call.args) > 1 or fields_of(*template_of(code)) <= given, code


def test_every_text_is_in_use():
    strings = {node.value for node in source_nodes() if isinstance(node, ast.Constant)}

    assert CODES - strings == set()


def test_an_error_crosses_processes_as_its_code_and_values():
    inner = Message("vault.not_found_similar", path="{a}.md", similar=["b.md", "c.md"])
    error = EverkeepError("extraction.unreadable", path="x", reason=inner)

    rebuilt = EverkeepError.of(Message.from_json(json.loads(json.dumps(error.message.to_json()))))

    assert (rebuilt.code, rebuilt.values) == ("extraction.unreadable", {"path": "x", "reason": inner})
    assert str(rebuilt) == "Cannot read x. {a}.md was not found. Did you mean b.md or c.md?"
