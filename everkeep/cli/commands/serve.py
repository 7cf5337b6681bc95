import os
import threading
from pathlib import Path

import click

from everkeep.access.token import MainToken
from everkeep.cli.options import settings_here
from everkeep.messages.message import Message
from everkeep.settings import check_outside_vault
from everkeep.supervisor.options import is_addon

_GRACE_PERIOD_S = 3


@click.command("serve")
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="The port for MCP clients.  [default: 3100]")
@click.option("--ui-port", type=int, help="The port of the owner's pages.  [default: 3101]")
@click.option("--token-file", type=click.Path(dir_okay=False, path_type=Path), help="A file with the token.")
def command(host: str | None, port: int | None, ui_port: int | None, token_file: Path | None) -> None:
    """Serve MCP over HTTP, and the owner's pages."""
    settings = settings_here(host=host, port=port, ui_port=ui_port)
    if token_file:
        check_outside_vault(settings.vault_root, token_file, Message("settings.token_file"))
    if is_addon(os.environ):
        from everkeep.supervisor.relocation import follow_moved_vault

        if report := follow_moved_vault(settings):
            click.echo(report, err=True)
    from everkeep.cli.serve_http import run_http

    token = MainToken(settings.state_dir, token_file, os.environ)
    with token.in_use():
        run_http(settings, token)
    # Python would wait for every call's thread, such as one on a silent web site, until Docker kills us.
    exit_timer = threading.Timer(_GRACE_PERIOD_S, os._exit, [0])
    exit_timer.daemon = True
    exit_timer.start()
