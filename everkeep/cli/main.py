"""The `everkeep` command."""

import atexit
import gc
import io
import os
import pkgutil
import sys
from typing import Any

import click

from everkeep.cli import commands
from everkeep.cli.options import IS_POSIX, settings_here, vault_option
from everkeep.errors import EverkeepError

_IMPORTING_GC_THRESHOLD = 20_000
"""Imports leave no garbage, and looking for it takes an eighth of a start. A server lowers it again."""
_ON_WINDOWS = {"agenda", "append", "brief", "call", "history", "note", "read", "save", "search", "undo"}
"""The commands that can call a server."""


def _modules() -> dict[str, str]:
    """By command: `check-config` is in check_config.py, and `import` in import_.py."""
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    return {name.rstrip("_").replace("_", "-"): name for name in names}


def _completed(command: click.Command) -> click.Command:
    """Every command, a group's too, takes --vault and is listed with the whole of its first sentence."""
    command.short_help = command.get_short_help_str(limit=sys.maxsize)
    if not any(parameter.name == "vault" for parameter in command.params):
        vault_option(command)
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        _completed(inner)
    return command


class _Commands(click.Group):
    """Loads only the command that is asked for, and turns our errors into one line and exit status 1."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        # Under an ASCII locale no other name or argument can be spelled, and only a new start changes that.
        if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
            os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], {**os.environ, "PYTHONUTF8": "1"})
        for stream in () if IS_POSIX else (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # A pipe gets a code page, and doubled line ends.
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        # click would expand * and %NAME% in a note's text on Windows.
        return super().main(*arguments, **options, windows_expand_args=False)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_modules() if IS_POSIX else _ON_WINDOWS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _modules().get(cmd_name)
        if module and not IS_POSIX and cmd_name not in _ON_WINDOWS:
            raise EverkeepError("settings.not_on_windows")
        return _completed(pkgutil.resolve_name(f"{commands.__name__}.{module}:command")) if module else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EverkeepError as err:
            raise click.ClickException(str(err)) from err


@click.group(
    "everkeep",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@vault_option
@click.version_option(package_name="everkeep", prog_name="everkeep")
@click.pass_context
def main(context: click.Context) -> None:
    """A lasting memory for AI assistants.

    Without a command, it speaks MCP on standard input and output. `everkeep serve --vault DIR` serves
    over HTTP.
    """
    gc.set_threshold(_IMPORTING_GC_THRESHOLD)
    atexit.register(gc.freeze)  # Or Python's last collections take a tenth of a short command's time.
    if context.invoked_subcommand:
        return
    settings = settings_here()
    if settings.vault is None and sys.stdin.isatty():
        click.echo(context.get_help())
        return
    from everkeep.cli.serve_stdio import run_stdio

    run_stdio(settings)
