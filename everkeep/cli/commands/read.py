import click

from everkeep.cli import tool_calls


@click.command("read")
@click.argument("path")
@click.option("--offset", type=int, help="The first line, from 1.")
@click.option("--limit", type=int, help="How many lines.")
@click.option("--tail", type=int, help="Only this many last lines.")
@click.option("--section", help="Only what stands under this heading.")
@click.option("--outline", is_flag=True, default=None, help="Only the headings.")
@click.option("--extract", is_flag=True, default=None, help="HTML, RTF and mail as their text.")
@click.option("--change", type=int, help="As it stood after this change.")
@tool_calls.json_option
def command(as_json: bool, **arguments: object) -> None:
    """Print a note, or a document's text."""
    tool_calls.run("read_text_file", arguments, as_json=as_json)
