"""Hook handlers for the start and end of a chat. Whatever goes wrong, the chat goes on."""

import hashlib
import json
import os
import re
import subprocess
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from everkeep.cli.tool_calls import call
from everkeep.errors import EverkeepError

_MAX_TRANSCRIPT_BYTES = 4 * 1024 * 1024
_MAX_MESSAGE_CHARS = 4000
_LAST_MESSAGES = 2


def project_of(folder: str) -> str:
    """The name of the git remote's repository, or else of the folder."""
    for arguments in (["remote", "get-url", "origin"], ["rev-parse", "--show-toplevel"]):
        with suppress(OSError, subprocess.SubprocessError):
            answer = subprocess.run(
                ["git", *arguments], cwd=folder, capture_output=True, check=True, timeout=1
            )
            return re.split(r"[/:]", os.fsdecode(answer.stdout).strip().rstrip("/"))[-1].removesuffix(".git")
    return Path(folder).name


def brief(event: Mapping[str, Any]) -> str:
    return _call_or_raise("get_brief", {"project": project_of(event.get("cwd") or os.getcwd())})


def save_handoff(event: Mapping[str, Any], folder: str) -> None:
    """The chat's last answers. The note's name comes from them, so a retry finds it written."""
    from everkeep.text.markdown.frontmatter import set_properties
    from everkeep.web.file_names import file_name

    transcript = Path(event.get("transcript_path") or os.devnull)
    if not (answers := deque(_answers(transcript), _LAST_MESSAGES)):
        return
    body = "\n\n".join(answer[:_MAX_MESSAGE_CHARS] for answer in answers)
    key = hashlib.sha256(f"{event.get('session_id')}\n{body}".encode(errors="replace")).hexdigest()[:8]
    project = project_of(event.get("cwd") or os.getcwd())
    day = f"{datetime.fromtimestamp(transcript.stat().st_mtime).astimezone():%Y-%m-%d}"
    properties = {"title": f"Handoff for {project}", "kind": "handoff", "state": "open", "project": project}
    note = set_properties(f"The chat ended with these answers.\n\n{body}\n", {**properties, "created": day})
    path = f"{folder}/{file_name(project)}/{day} {key}.md"
    _call_or_raise("append_file", {"path": path, "content": note, "request_id": key})


def _answers(transcript: Path) -> Iterator[str]:
    """What the agent said to the user. Claude Code keeps each under `message`, and Codex under `payload`."""
    with transcript.open("rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _MAX_TRANSCRIPT_BYTES))
        for line in file:
            with suppress(ValueError, AttributeError, LookupError, TypeError):
                record = json.loads(line)
                message = record.get("message") or record["payload"]
                if message["role"] == "assistant" and not record.get("isSidechain"):
                    parts = [
                        part["text"] for part in message["content"] if part["type"] in ("text", "output_text")
                    ]
                    if text := "\n".join(parts).strip():
                        yield text


def _call_or_raise(tool: str, arguments: Mapping[str, object]) -> str:
    reply = call(tool, arguments)
    if not reply["ok"]:
        raise EverkeepError("general.verbatim", text=reply["text"])
    return str(reply["text"])
