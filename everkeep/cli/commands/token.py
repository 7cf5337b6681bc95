import os
from pathlib import Path

import click

from everkeep.access.token import MainToken, connection_lines
from everkeep.cli.options import URL_VARIABLE, current_settings, is_remote, settings_here


@click.command("token")
@click.option("--new", is_flag=True, help="Replace the token. The old one stops working at once.")
@click.option("--token-file", type=click.Path(dir_okay=False, path_type=Path), help="A file with the token.")
def command(new: bool, token_file: Path | None) -> None:
    """Print the main token, as a secret path and as a header."""
    state_dir = (current_settings() if new else settings_here()).state_dir
    if is_remote():
        click.echo(f"This is this machine's token. {URL_VARIABLE} is not asked.", err=True)
    if token_file:
        token = MainToken(state_dir, token_file, os.environ)
    else:
        token = MainToken.of_running_server(state_dir, os.environ)
    click.echo(connection_lines(token.renew() if new else token.current()))
