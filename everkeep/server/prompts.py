"""MCP prompts, which people pick in their client. Each is worded for the tools that the client has."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mcp import MCPError, types

from everkeep.messages.message import Message

Tools = Collection[str]
_PROJECT = types.PromptArgument(name="project", description="Only this project", required=False)


@dataclass(frozen=True, slots=True)
class _Prompt:
    title: str
    description: str
    text: str
    needs_writing: bool = False


@cache
def _prompts() -> dict[str, _Prompt]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: _Prompt(**entry) for name, entry in entries.items()}


def list_prompts(tools: Tools) -> types.ListPromptsResult:
    """`tools` names those that the client is offered."""
    return types.ListPromptsResult(
        prompts=[
            types.Prompt(name=name, title=prompt.title, description=prompt.description, arguments=[_PROJECT])
            for name, prompt in _offered(tools).items()
        ]
    )


def get_prompt(tools: Tools, name: str, arguments: Mapping[str, str] | None) -> types.GetPromptResult:
    from jinja2 import Template

    offered = _offered(tools)
    if name not in offered:
        problem = Message("server.unknown_prompt", name=name[:80], names=list(offered))
        raise MCPError(types.INVALID_PARAMS, str(problem))
    text = " ".join(Template(offered[name].text).render(tools=tools).split())
    if project := " ".join((arguments or {}).get("project", "").split()):
        text += f' This is only about the project "{project[:200]}".'
    message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=text))
    return types.GetPromptResult(description=offered[name].description, messages=[message])


def _offered(tools: Tools) -> dict[str, _Prompt]:
    return {name: each for name, each in _prompts().items() if "edit_file" in tools or not each.needs_writing}
