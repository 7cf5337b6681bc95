import click

from everkeep.cli import calling
from everkeep.cli.options import vault_option


# A list item starts with a dash, and must not be taken for an option.
@click.command("append", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("path")
@click.argument("content", default="-")
@click.option("--section", help="Add under this heading, not at the end.")
@click.option("--request-id", help="A repeated call with the same id appends once.")
@calling.json_option
@vault_option
def command(content: str, as_json: bool, **arguments: object) -> None:
    """Add CONTENT, or standard input, to a note. It is created if needed, and no rev is asked for."""
    if content.startswith("--") and content[2:3].isalpha():
        raise click.NoSuchOption(content)
    calling.run("append_file", {**arguments, "content": calling.text_argument(content)}, as_json=as_json)
