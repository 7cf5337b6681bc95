import json
import os
import signal
import sys
from pathlib import Path

import click

from everkeep.cli.hooks import handlers
from everkeep.cli.hooks.install import AGENTS, EVENTS, hook_command, installed, set_hooks
from everkeep.cli.options import URL_VARIABLE, is_remote, settings_here
from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.settings import config_file
from everkeep.state.files import state_folder
from everkeep.state.json_file import JsonFile

_TIMEOUT_S = {"start": 1.6, "end": 2.6}

_agents = click.argument("names", metavar="[claude|codex]...", nargs=-1, type=click.Choice(list(AGENTS)))


@click.group("hooks")
def command() -> None:
    """Give Claude Code and Codex the project's brief at the start of each chat."""


@command.command()
@_agents
@click.option("--handoff", is_flag=True, help="Also save the last answers of each chat as a handoff note.")
@click.option("--folder", default="handoffs", show_default=True, help="Where handoff notes go in the vault.")
def install(names: tuple[str, ...], handoff: bool, folder: str) -> None:
    """Add the hooks, for the vault or the EVERKEEP_URL in force now."""
    names = names or tuple(name for name, agent in AGENTS.items() if agent.file.parent.is_dir())
    if not names:
        raise click.UsageError(str(Message("cli.no_agent_found")))
    settings = settings_here()
    if is_remote():
        environment = {name: os.environ.get(name, "") for name in (URL_VARIABLE, "EVERKEEP_TOKEN")}
    else:
        environment = {URL_VARIABLE: "", "EVERKEEP_VAULT": str(settings.vault_root)}
        environment["EVERKEEP_STATE_DIR"] = str(settings.state_dir)
        file = config_file(os.environ).absolute()  # A chat starts in any folder.
        environment["EVERKEEP_CONFIG"] = str(file) if os.environ.get("EVERKEEP_CONFIG") else ""
    for name in names:
        # The address may hold the token, so it stays out of the agent's settings, which people share.
        connection = JsonFile(state_folder(settings.state_dir) / f"hooks-{name}.json", fallback={})
        agent = AGENTS[name]
        installed(agent.file)
        with connection.editing() as stored:
            stored.update(environment=environment, folder=folder)
        moments = ["start", "end"] if handoff else ["start"]
        backup = set_hooks(agent.file, {moment: hook_command(moment, connection.path) for moment in moments})
        click.echo(f"{agent.title}: hooks are in {agent.file}.{_backup_note(backup)}{agent.afterwards}")


@command.command()
def status() -> None:
    """Show which hooks are installed."""
    for agent in AGENTS.values():
        found = [{"start": "brief", "end": "handoff"}[moment] for moment in installed(agent.file)]
        click.echo(f"{agent.title}: {' and '.join(found) or 'not installed'} ({agent.file})")


@command.command()
@_agents
def remove(names: tuple[str, ...]) -> None:
    """Take Everkeep's hooks out, and leave all others."""
    for name in names or AGENTS:
        backup = set_hooks(AGENTS[name].file, {})
        (settings_here().state_dir / f"hooks-{name}.json").unlink(missing_ok=True)
        click.echo(
            f"{AGENTS[name].title}: {'removed.' if backup else 'not installed.'}{_backup_note(backup)}"
        )


@command.command(hidden=True)
@click.argument("moment", type=click.Choice(list(EVENTS)))
@click.argument("connection", type=click.Path(path_type=Path))
def run(moment: str, connection: Path) -> None:
    """What an agent runs. It always exits with 0, and soon."""
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    signal.setitimer(signal.ITIMER_REAL, _TIMEOUT_S[moment])
    try:
        stored, event = JsonFile(connection).read(), json.load(sys.stdin.buffer)
        os.environ.update(stored["environment"])
        if moment == "start":
            output = {"hookEventName": EVENTS[moment], "additionalContext": handlers.brief(event)}
            click.echo(json.dumps({"hookSpecificOutput": output}))
        else:
            handlers.save_handoff(event, stored["folder"])
    except (EverkeepError, OSError, ValueError, LookupError, AttributeError) as err:
        click.echo(f"Everkeep's hook did nothing: {err}", err=True)


def _backup_note(backup: Path | None) -> str:
    return f" The old file is now {backup.name}." if backup else ""
