import click

from everkeep.cli import tool_calls


@click.command("search")
@click.argument("words", nargs=-1)
@click.option("--also", multiple=True, help="Another phrasing or a translation. Can be repeated.")
@click.option("--path", help="Only in this folder.")
@click.option("--tag", "tags", multiple=True, help="Only notes with this tag. Can be repeated.")
@click.option("--where", multiple=True, metavar="KEY=VALUE", help="Only notes with this property.")
@click.option("--since", help="A date, or an age such as 7d.")
@click.option("--sort", help="newest, oldest, modified, path, or a property.")
@click.option("--limit", type=int, help="[default: 10]")
@click.option("--offset", type=int, help="Skip this many hits.")
@tool_calls.json_option
def command(words: tuple[str, ...], as_json: bool, **arguments: object) -> None:
    """Find passages in notes and documents. Without WORDS, list the notes."""
    tool_calls.run("search_vault", {"query": " ".join(words), **arguments}, as_json=as_json)
