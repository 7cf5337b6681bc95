import os
from pathlib import Path

import click

from everkeep.access.token import MainToken, connection_lines
from everkeep.cli.options import current_settings, vault_option


@click.command("token")
@click.option("--new", is_flag=True, help="Replace the token. The old one stops working at once.")
@click.option("--token-file", type=click.Path(dir_okay=False, path_type=Path), help="A file with the token.")
@vault_option
def command(new: bool, token_file: Path | None) -> None:
    """Print the main token, as a secret path and as a header."""
    token = MainToken(current_settings().state_dir, token_file, os.environ)
    click.echo(connection_lines(token.renew() if new else token.current()))
