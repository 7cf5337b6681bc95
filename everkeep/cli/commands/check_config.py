import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import click

from everkeep.access.token import MainToken, OtherTokenError
from everkeep.cli.options import URL_VARIABLE, is_remote, settings_here
from everkeep.cli.services import Services
from everkeep.cli.state_checks import state_problems
from everkeep.errors import EverkeepError
from everkeep.extraction.ocr_engines import OcrLanguages
from everkeep.policy.marker import Damage
from everkeep.policy.names import MARKER
from everkeep.settings import KEYS, Settings, config_file
from everkeep.vault.errors import UnavailableError
from everkeep.vault.paths import ROOT
from everkeep.web.chromium import find_chromium


@dataclass(frozen=True, slots=True)
class _Problem:
    text: str

    def __str__(self) -> str:
        return f"Problem: {self.text}"


@click.command("check-config")
def command() -> None:
    """Show what is in force, where it came from and what is missing."""
    settings, file = settings_here(), config_file(os.environ)
    click.echo(f"Settings file: {file}{'' if file.exists() else ' (none)'}")
    for key in KEYS:
        value = json.dumps(getattr(settings, key), default=str, ensure_ascii=False)
        click.echo(f"  {key} = {value}  ({settings.sources.get(key, 'default')})")
    if is_remote():
        click.echo(
            f"{URL_VARIABLE} is set: search, read and their like ask that server. It is not checked here."
        )
    problems = 0
    for check in (_token, _vault, _programs):
        try:
            for line in check(settings):
                click.echo(line)
                if isinstance(line, _Problem):
                    problems += 1
        except EverkeepError as err:
            click.echo(_Problem(str(err)))
            problems += 1
    if problems:
        raise EverkeepError("cli.problems_found", count=problems)
    click.echo("No problems found.")


def _token(settings: Settings) -> Iterator[str]:
    token = MainToken(settings.state_dir, None, os.environ)
    with suppress(OtherTokenError):
        token = MainToken.of_running_server(settings.state_dir, os.environ)
    yield f"Token: {token.source}{'' if token.peek() else ' (made on first use)'}"


def _vault(settings: Settings) -> Iterator[str | _Problem]:
    with Services(settings) as services:
        vault = services.vault
        yield from (_Problem(str(err)) for err in state_problems(services))
        if not vault.root.exists() and not vault.mount_tracker.known_nonempty():
            yield _Problem(f"{vault.root} does not exist. Check the path; `everkeep serve` creates it.")
            return
        for folder in vault.unavailable():
            raise UnavailableError(vault.display_path(folder))
        for zone in vault.zones(ROOT):
            if isinstance(zone.marker, Damage):
                marker = vault.display_path(zone.path / MARKER)
                yield _Problem(f"BROKEN MARKER {marker}: {zone.marker.reason}. Use `everkeep policy set`.")
        writable = "" if os.access(vault.root, os.W_OK) else " (this user cannot write in it)"
        yield f"Vault: {vault.root}{writable}\nIts history and clients: {vault.state}"


def _programs(settings: Settings) -> Iterator[str | _Problem]:
    languages = OcrLanguages(settings.ocr_languages)
    yield f"PP-OCR: {'installed' if languages.has_ppocr else 'missing (optional: the extra `full` adds it)'}"
    tesseract = shutil.which("tesseract")
    yield f"Tesseract: {tesseract or 'missing (optional: it reads scans)'}"
    if tesseract and (problem := languages.problem):
        yield _Problem(str(problem))
    chromium = find_chromium()
    yield f"Chromium: {chromium or 'missing (optional: it saves pages that need JavaScript)'}"
