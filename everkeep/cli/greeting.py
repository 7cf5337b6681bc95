"""What `serve` says once it is ready."""

import os
import shlex
import sys

import click

from everkeep.access.token import MainToken
from everkeep.settings import Settings
from everkeep.supervisor.options import is_addon


def greet(settings: Settings, token: MainToken, port: int, ui_port: int | None) -> None:
    """The token is shown only when it is new and a person is watching: anything else may be a log."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    local = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    lines = [f"Everkeep serves {settings.vault} at {local}/mcp"]
    if settings.vault_root.is_dir() and not os.access(settings.vault_root, os.W_OK):
        lines.append(f"User {os.geteuid()} cannot write in that folder, so assistants can only read.")
    if is_addon(os.environ):
        lines.append("Open Everkeep in Home Assistant's sidebar to set rules and connect an assistant.")
    else:
        shown = token.just_made and sys.stderr.isatty()
        secret = token.current() if shown else "<token>"
        lines += [
            "",
            "Connect Claude Code:",
            f"  claude mcp add --transport http everkeep {settings.public_url or local}/private_{secret}/mcp",
            f"  (`{_command('token')}` prints the token{' again' if shown else ''})",
        ]
        if ui_port is not None:
            lines += [
                f"Set rules and connect other assistants on the owner's pages, port {ui_port}:",
                f"  {_command('ui')} --vault {shlex.quote(str(settings.vault))}",
            ]
    click.echo("\n".join(lines), err=True)


def _command(name: str) -> str:
    """As it must be typed: a virtual environment that is not activated is not on the PATH."""
    on_path = os.path.dirname(sys.argv[0]) in os.get_exec_path() or not sys.argv[0].endswith("everkeep")
    return f"{'everkeep' if on_path else shlex.quote(sys.argv[0])} {name}"
