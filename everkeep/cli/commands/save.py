import time

import click

from everkeep.cli import tool_calls


@click.command("save")
@click.argument("url")
@click.option("--path", help="A folder, or a file for one page.")
@click.option("--tag", "tags", multiple=True, help="Can be repeated.")
@click.option("--max-depth", type=int, help="Crawl the site this many links deep.")
@click.option("--max-pages", type=int, help="[default: 100]")
@click.option("--overwrite", is_flag=True, default=None, help="Replace what is already saved.")
@tool_calls.json_option
def command(as_json: bool, **arguments: object) -> None:
    """Save a web page or a PDF, or crawl a site. It needs the setting web_access."""
    with tool_calls.exiting_without_answer(as_json=as_json):
        reply = tool_calls.call("save_url", arguments)
        while reply.get("in_progress"):
            click.echo("Crawling…", err=True)
            time.sleep(1)
            reply = tool_calls.call("save_url", arguments)
    tool_calls.finish(reply, as_json=as_json)
