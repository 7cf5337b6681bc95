"""MCP prompts, which people pick in their client. Each is worded for the tools that the client has."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from mcp import MCPError, types

from everkeep.messages.message import Message

Tools = Collection[str]


@dataclass(frozen=True, slots=True)
class _Prompt:
    title: str
    description: str
    text_for: Callable[[Tools], str]
    needs_writing: bool = False


def _start(tools: Tools) -> str:
    if "get_brief" in tools:
        looking = "Call get_brief, and read on where it cuts my instructions or the handoff short."
    else:
        looking = (
            'Call list_directory on ".". Read AGENTS.md, CLAUDE.md and about-me.md, if they are there, '
            "and the newest open note in handoffs/."
        )
    return (
        f"Catch up with my Everkeep memory. {looking} Follow my standing instructions from now on. Then tell "
        "me in a few lines where we stopped and what is open, and ask what to take up."
    )


def _handoff(tools: Tools) -> str:
    if "write_note" in tools:
        how = "with write_note, giving it a title and the properties kind=handoff, state=open and project"
    else:
        how = "with write_file, with front matter that has title, `kind: handoff`, `state: open` and project"
    return (
        f"Save a handoff, so that a new chat can go on without this one. "
        f"Write handoffs/YYYY-MM-DD-topic.md {how}. "
        "Use three headings in this order: What remains (the next step first), Decisions (each with its "
        "reason) and Work done. Keep it short, link the notes involved as [[name]], and include only what "
        "really happened. If it replaces an earlier handoff, set that one's state to done. Tell me the path."
    )


def _tidy(tools: Tools) -> str:
    if "get_brief" in tools:
        looking = "Call get_brief with tidy=true for broken links, stale tasks and sync conflicts."
    else:
        looking = (
            "Find open tasks and notes with links using grep_files; get_file_info gives a note's age and its "
            "broken links. Find sync conflicts using search_files."
        )
    if "edit_file" in tools:
        acting = (
            "Repair a link only where its target is beyond doubt. Ask me before you close a task, or merge, "
            "move or discard a note. End with what you changed, and the change numbers that undo it."
        )
    else:
        acting = "You can only read, so list what you would change and why."
    return f"Help me tidy my Everkeep vault. {looking} Search for what each broken link meant. {acting}"


_PROMPTS = {
    "start_chat": _Prompt("Start a chat", "Catch up on who I am, what was decided and what is open.", _start),
    "save_handoff": _Prompt(
        "Save a handoff", "Write down decisions, work done and what remains.", _handoff, needs_writing=True
    ),
    "tidy_vault": _Prompt("Tidy the vault", "Go through broken links and stale tasks.", _tidy),
}
_PROJECT = types.PromptArgument(name="project", description="Only this project", required=False)


def list_prompts(tools: Tools) -> types.ListPromptsResult:
    """`tools` names those that the client is offered."""
    return types.ListPromptsResult(
        prompts=[
            types.Prompt(name=name, title=prompt.title, description=prompt.description, arguments=[_PROJECT])
            for name, prompt in _offered(tools).items()
        ]
    )


def get_prompt(tools: Tools, name: str, arguments: Mapping[str, str] | None) -> types.GetPromptResult:
    offered = _offered(tools)
    if name not in offered:
        problem = Message("server.unknown_prompt", name=name[:80], names=list(offered))
        raise MCPError(types.INVALID_PARAMS, str(problem))
    text = offered[name].text_for(tools)
    if project := " ".join((arguments or {}).get("project", "").split()):
        text += f' This is only about the project "{project[:200]}".'
    message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=text))
    return types.GetPromptResult(description=offered[name].description, messages=[message])


def _offered(tools: Tools) -> dict[str, _Prompt]:
    return {name: each for name, each in _PROMPTS.items() if "edit_file" in tools or not each.needs_writing}
