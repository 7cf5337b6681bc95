import click

from everkeep.cli import tool_calls


@click.command("append", context_settings=tool_calls.TEXT_MAY_START_WITH_A_DASH)
@click.argument("path")
@click.argument("content", default="-")
@click.option("--section", help="Add under this heading, not at the end.")
@click.option("--request-id", help="A repeated call with the same id appends once.")
@tool_calls.json_option
def command(content: str, as_json: bool, **arguments: object) -> None:
    """Add CONTENT, or standard input, to a note. It is created if needed, and no rev is asked for."""
    tool_calls.run(
        "append_file", {**arguments, "content": tool_calls.text_argument(content)}, as_json=as_json
    )
