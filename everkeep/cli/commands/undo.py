import click

from everkeep.cli import tool_calls
from everkeep.messages.message import Message
from everkeep.vault.actors import OWNER


@click.command("undo")
@click.argument("change", type=int, required=False)
@click.option("--checkpoint", help="Return to this checkpoint instead.")
@click.option("--to", "time", metavar="TIME", help="Return to this time instead: ISO, or an age such as 2h.")
@click.option("--path", help="Only this file or folder.")
@click.option("--rev", help="Go ahead although later edits are lost. The refusal gives this rev.")
@click.option("--dry-run", is_flag=True, help="Show what would happen.")
@tool_calls.json_option
def command(
    change: int | None,
    checkpoint: str | None,
    time: str | None,
    path: str | None,
    rev: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Take back a CHANGE that `everkeep history` lists. On the local vault you act as the owner."""
    if [change, checkpoint, time].count(None) != 2:
        raise click.UsageError(str(Message("cli.change_or_checkpoint")))
    arguments = {
        "change": change,
        "checkpoint": checkpoint,
        "time": time,
        "path": path,
        "rev": rev,
        "dryRun": dry_run,
    }
    tool_calls.run("restore", arguments, as_json=as_json, actor=OWNER)
