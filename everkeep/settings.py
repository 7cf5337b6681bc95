"""Settings: flags win over the environment, which wins over a JSON file."""

import difflib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs
import voluptuous as vol

from everkeep.errors import EverkeepError

MB = 1024 * 1024
PROFILES = ("full", "files", "memory", "chatgpt")
_ENVIRONMENT = {"EVERKEEP_VAULT": "vault", "EVERKEEP_STATE_DIR": "state_dir"}


class SettingsError(EverkeepError):
    """A setting is missing, unknown or has a value that cannot be used."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Settings:
    """What is in force. docs/settings.md explains each key."""

    vault: Path | None = None
    state_dir: Path = field(default_factory=lambda: platformdirs.user_state_path("everkeep"))
    host: str = "127.0.0.1"
    port: int = 3100
    allowed_hosts: tuple[str, ...] = ()
    public_url: str | None = None
    log_requests: bool = False
    ui_port: int | None = 3101
    ingress_peer: str | None = None
    ui_users: tuple[str, ...] = ()
    max_doc_bytes: int = 200 * MB
    max_text_bytes: int = 20 * MB
    extract_timeout_s: float = 60
    cache_max_mb: int = 512
    max_result_chars: int = 40_000
    ocr_languages: str = "eng"
    history_days: int = 90
    history_max_mb: int = 1024
    profile: str = "full"
    oauth: bool = False
    web_access: bool = False
    web_private_hosts: tuple[str, ...] = ()
    assist: bool = False
    sources: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Where each value that is not a default came from."""

    @property
    def vault_root(self) -> Path:
        """The vault, for commands that cannot do without one."""
        if self.vault is None:
            raise SettingsError(
                'No vault is set. Pass --vault DIR, set EVERKEEP_VAULT, or put "vault" in the settings file.'
            )
        return self.vault


def _folder(value: object) -> Path:
    if not isinstance(value, str | Path) or not str(value).strip() or "\0" in str(value):
        raise vol.Invalid("expected the path of a folder")
    return Path(os.path.abspath(os.path.expanduser(value)))


def _number(least: int, most: int | None = None) -> vol.All:
    def whole(value: object) -> int:
        if not re.fullmatch(r"-?\d+(\.0+)?", str(value).strip()):
            raise vol.Invalid("expected a whole number")
        return int(float(str(value)))

    return vol.All(whole, vol.Range(least, most))


def _names(pattern: str, expected: str) -> vol.All:
    def listed(value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value or []

    return vol.All(listed, [vol.Match(pattern, msg=f"expected {expected}")], vol.Coerce(tuple))


def _address(value: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", value.strip()):
        raise vol.Invalid("expected an address such as https://notes.example.com")
    return value.strip().rstrip("/").removesuffix("/mcp")


_PORT = _number(0, 65535)
_VALIDATORS: dict[str, Any] = {
    "vault": _folder,
    "state_dir": _folder,
    "host": vol.All(str, vol.Length(min=1)),
    "port": _PORT,
    "allowed_hosts": _names(r"^[^\s/]+$", "host names such as notes.example.com"),
    "public_url": vol.Maybe(
        vol.All(str, _address), msg="expected an address such as https://notes.example.com"
    ),
    "log_requests": vol.Boolean(),
    "ui_port": vol.Maybe(_PORT, msg="expected a port number, or null"),
    "ingress_peer": vol.Maybe(vol.Match(r"^[0-9a-fA-F.:]+$"), msg="expected an IP address"),
    "ui_users": _names(r"^\S+$", "Home Assistant user ids"),
    "max_doc_bytes": _number(1),
    "max_text_bytes": _number(1),
    "extract_timeout_s": vol.All(vol.Coerce(float), vol.Range(min=0, min_included=False)),
    "cache_max_mb": _number(1),
    "max_result_chars": _number(1000),
    "ocr_languages": vol.Match(r"^[A-Za-z_]+(\+[A-Za-z_]+)*$", msg="expected names such as eng+fra+rus"),
    "history_days": _number(1),
    "history_max_mb": _number(1),
    "profile": vol.All(vol.Lower, vol.In(PROFILES)),
    "oauth": vol.Boolean(),
    "web_access": vol.Boolean(),
    "web_private_hosts": _names(r"^[^\s/]+:\d{1,5}$", "host:port entries such as nas.local:8080"),
    "assist": vol.Boolean(),
}
KEYS = tuple(_VALIDATORS)


def config_file(environment: Mapping[str, str]) -> Path:
    named = environment.get("EVERKEEP_CONFIG")
    return Path(named) if named else platformdirs.user_config_path("everkeep") / "config.json"


def load_settings(
    flags: Mapping[str, object],
    environment: Mapping[str, str] = os.environ,
    presets: Mapping[str, Mapping[str, object]] | None = None,
) -> Settings:
    """Merge every source. A flag that is None was not given.

    `presets` are further sources by name, such as the add-on's options. They rank below the settings file.
    """
    file = config_file(environment)
    layers = {
        **(presets or {}),
        str(file): _read_file(file, required=bool(environment.get("EVERKEEP_CONFIG"))),
        **{name: {key: environment[name]} for name, key in _ENVIRONMENT.items() if environment.get(name)},
        "the command line": {key: value for key, value in flags.items() if value is not None},
    }
    values: dict[str, Any] = {}
    sources: dict[str, str] = {}
    for source, layer in layers.items():
        for key, value in layer.items():
            values[key] = _validate(key, value, source)
            sources[key] = source
    settings = Settings(**values, sources=sources)
    if settings.vault and settings.state_dir.resolve().is_relative_to(settings.vault.resolve()):
        raise SettingsError(
            f"state_dir {settings.state_dir} lies inside the vault {settings.vault}, where assistants could "
            "read its secrets. Set EVERKEEP_STATE_DIR to a folder outside the vault."
        )
    return settings


def _read_file(file: Path, *, required: bool) -> dict[str, object]:
    try:
        values = json.loads(file.read_bytes().strip() or b"{}")
    except OSError as err:
        if isinstance(err, FileNotFoundError) and not required:
            return {}
        raise SettingsError(f"The settings file {file} cannot be read: {err.strerror}.") from err
    except ValueError as err:
        raise SettingsError(f"The settings file {file} is not valid JSON: {err}. Correct it.") from err
    if not isinstance(values, dict):
        raise SettingsError(f'The settings file {file} must hold one object, such as {{"vault": "/notes"}}.')
    return values


def _validate(key: str, value: object, source: str) -> object:
    if key not in _VALIDATORS:
        close = difflib.get_close_matches(key.lower(), KEYS, n=1)
        advice = f'Did you mean "{close[0]}"?' if close else f"The keys are: {', '.join(KEYS)}."
        raise SettingsError(f'Unknown setting "{key}" in {source}. {advice}')
    try:
        return vol.Schema(_VALIDATORS[key])(value)
    except vol.Invalid as err:
        raise SettingsError(f'"{key}" in {source} cannot be {value!r}: {err.msg}. Correct it.') from err
