import asyncio

import click

from everkeep.cli.options import current_settings, vault_option
from everkeep.cli.wiring import Services
from everkeep.vault.actors import OWNER


@click.command("undo")
@click.argument("change", type=int, required=False)
@click.option("--checkpoint", help="Return to this checkpoint instead.")
@click.option("--path", help="Only this file or folder.")
@click.option("--rev", help="Go ahead although later edits are lost. The refusal gives this rev.")
@click.option("--dry-run", is_flag=True, help="Show what would happen.")
@vault_option
def command(
    change: int | None, checkpoint: str | None, path: str | None, rev: str | None, dry_run: bool
) -> None:
    """Take back a CHANGE that `everkeep history` lists. Policies do not bind the owner."""
    if (change is None) == (checkpoint is None):
        raise click.UsageError("Give a change's number, or --checkpoint.")
    arguments = {"change": change, "checkpoint": checkpoint, "path": path, "rev": rev, "dryRun": dry_run}
    with Services(current_settings()) as services:
        answer = asyncio.run(services.toolbox.call(OWNER, "restore", arguments))
    click.echo(answer.text, err=answer.is_error)
    raise SystemExit(answer.is_error)
