import time

import click

from everkeep.cli import calling
from everkeep.cli.options import vault_option


@click.command("save")
@click.argument("url")
@click.option("--path", help="A folder, or a file for one page.")
@click.option("--tag", "tags", multiple=True, help="Can be repeated.")
@click.option("--max-depth", type=int, help="Crawl the site this many links deep.")
@click.option("--max-pages", type=int, help="[default: 100]")
@click.option("--overwrite", is_flag=True, default=None, help="Replace what is already saved.")
@calling.json_option
@vault_option
def command(as_json: bool, **arguments: object) -> None:
    """Save a web page or a PDF, or crawl a site. It needs the setting web_access."""
    with calling.exiting_without_answer(as_json=as_json):
        reply = calling.call("save_url", arguments)
        while reply.get("in_progress"):
            click.echo("Crawling…", err=True)
            time.sleep(1)
            reply = calling.call("save_url", arguments)
    calling.finish(reply, as_json=as_json)
