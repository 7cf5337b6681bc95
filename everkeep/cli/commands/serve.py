import os
from pathlib import Path

import click

from everkeep.access.token import MainToken
from everkeep.cli.options import current_settings, vault_option
from everkeep.settings import SettingsError


@click.command("serve")
@vault_option
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="The port for MCP clients.  [default: 3100]")
@click.option("--ui-port", type=int, help="The port of the owner's pages.  [default: 3101]")
@click.option("--token-file", type=click.Path(dir_okay=False, path_type=Path), help="A file with the token.")
def command(host: str | None, port: int | None, ui_port: int | None, token_file: Path | None) -> None:
    """Serve MCP over HTTP, and the owner's pages."""
    settings = current_settings(host=host, port=port, ui_port=ui_port)
    if token_file and token_file.resolve().is_relative_to(settings.vault_root.resolve()):
        raise SettingsError(
            f"{token_file} lies inside the vault, where assistants could read it. Move it out."
        )
    from everkeep.cli.http import run_http

    run_http(settings, MainToken(settings.state_dir, token_file, os.environ))
