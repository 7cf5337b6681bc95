"""What all commands share: the --vault option, and the settings that follow from it."""

import os

import click

from everkeep.settings import Settings, load_settings
from everkeep.supervisor.options import presets

_VAULT = "everkeep.vault"


def _remember_vault(context: click.Context, _: click.Parameter, folder: str | None) -> None:
    if folder is not None:
        context.meta[_VAULT] = folder


vault_option = click.option(
    "--vault",
    type=click.Path(),
    metavar="DIR",
    expose_value=False,
    callback=_remember_vault,
    help="The folder of notes and documents.",
)
"""It may stand before or after a command's name. `current_settings` knows its value."""


def given_vault() -> str | None:
    folder: str | None = click.get_current_context().meta.get(_VAULT)
    return folder


def current_settings(**flags: object) -> Settings:
    return load_settings({"vault": given_vault(), **flags}, os.environ, presets(os.environ))
