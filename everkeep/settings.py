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
_HOME = re.compile(r"^(~|\$HOME|\$\{HOME\})(?=/|$)")
_HOST = r"^([\w.-]+|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F.:]*(%\w+)?)$"
_SECRET_PATH = re.compile(r"/private_[\w.~-]{16,}")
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
    moved_from: Path | None = None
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
    try:
        os.fsencode(value)
    except UnicodeError as err:
        raise vol.Invalid("this system's locale cannot spell it; set LANG=C.UTF-8") from err
    # No shell has seen what comes from a JSON file, ours or an MCP client's.
    folder = Path(os.path.abspath(os.path.expanduser(_HOME.sub("~", str(value)))))
    if os.path.isfile(folder):
        raise vol.Invalid("that is a file, not a folder")
    return folder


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


def _address(value: str) -> str | None:
    """People paste the whole connector address. Its token must not reach the log or the OAuth metadata."""
    if not re.fullmatch(r"(https?://[^\s/?#@]+(/[^\s?#]*)?)?", value.strip()):
        raise vol.Invalid("expected an address such as https://notes.example.com")
    return _SECRET_PATH.sub("", value.strip()).rstrip("/").removesuffix("/mcp") or None


_PORT = _number(0, 65535)
# Alone, vol.Boolean takes {"enabled": false} for true.
_SWITCH = vol.All(vol.Any(bool, str, 0, 1), vol.Boolean(), msg="expected true or false")
_VALIDATORS: dict[str, Any] = {
    "vault": _folder,
    "state_dir": _folder,
    "host": vol.Match(_HOST, msg="expected an address alone, such as 0.0.0.0"),
    "port": _PORT,
    "allowed_hosts": _names(r"^[^\s/]+$", "host names such as notes.example.com"),
    "public_url": vol.Maybe(
        vol.All(str, _address), msg="expected an address such as https://notes.example.com"
    ),
    "log_requests": _SWITCH,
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
    "oauth": _SWITCH,
    "web_access": _SWITCH,
    "web_private_hosts": _names(r"^[^\s/]+:\d{1,5}$", "host:port entries such as nas.local:8080"),
    "assist": _SWITCH,
    "moved_from": _folder,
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
    if settings.vault:
        check_outside_vault(settings.vault, settings.state_dir, "state_dir (EVERKEEP_STATE_DIR)")
    if settings.vault and os.path.exists(file):
        check_outside_vault(settings.vault, file, "The settings file (EVERKEEP_CONFIG)")
    return settings


def check_outside_vault(vault: Path, path: Path, title: str) -> None:
    """For what holds secrets, or decides what assistants may do."""
    if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(vault)):
        raise SettingsError(
            f"{title} {path} lies inside the vault {vault}, where assistants could reach it. "
            "Choose a place outside the vault."
        )


def _read_file(file: Path, *, required: bool) -> dict[str, object]:
    try:
        content = file.read_bytes()
        values = json.loads(content if content.strip() else b"{}", object_pairs_hook=_without_repeats)
    except OSError as err:
        if isinstance(err, FileNotFoundError) and not required:
            return {}
        raise SettingsError(f"The settings file {file} cannot be read: {err.strerror}.") from err
    except (ValueError, RecursionError) as err:
        raise SettingsError(f"The settings file {file} is not valid JSON: {err}. Correct it.") from err
    if not isinstance(values, dict):
        raise SettingsError(f'The settings file {file} must hold one object, such as {{"vault": "/notes"}}.')
    for key in ("vault", "state_dir"):
        # From the working folder, it would be another vault for each place that a client starts us in.
        if isinstance(path := values.get(key), str) and (path := path.strip()):
            values[key] = path if _HOME.match(path) else os.path.join(file.parent, path)
    return values


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    values = dict(pairs)
    for key, value in pairs:
        if repr(values[key]) != repr(value):
            raise ValueError(f'"{key}" is given twice')
    return values


def _validate(key: str, value: object, source: str) -> object:
    if key not in _VALIDATORS:
        close = difflib.get_close_matches(key.lower(), KEYS, n=1)
        advice = f'Did you mean "{close[0]}"?' if close else f"The keys are: {', '.join(KEYS)}."
        raise SettingsError(f'Unknown setting "{key}" in {source}. {advice}')
    try:
        return vol.Schema(_VALIDATORS[key])(value)
    except vol.Invalid as err:
        shown = _SECRET_PATH.sub("/private_***", repr(value))
        raise SettingsError(f'"{key}" in {source} cannot be {shown}: {err.msg}. Correct it.') from err
