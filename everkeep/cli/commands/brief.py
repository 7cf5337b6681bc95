import click

from everkeep.cli import tool_calls


@click.command("brief")
@click.option("--path", help="Only this folder.")
@click.option("--project", help="Only this project.")
@click.option("--since", help="A date, or an age such as 7d.")
@tool_calls.json_option
def command(as_json: bool, **arguments: object) -> None:
    """Print what a new chat needs to know."""
    tool_calls.run("get_brief", arguments, as_json=as_json)
