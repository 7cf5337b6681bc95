"""Host and Origin checks, which keep web pages from reaching a server that listens on loopback."""

import ipaddress
from urllib.parse import urlsplit

from everkeep.settings import Settings

_CLIENT_ORIGINS = frozenset({"https://claude.ai", "https://claude.com", "https://chatgpt.com"})


class Origins:
    """Checks only on loopback: other listeners have names that we cannot know, and rely on the token."""

    def __init__(self, settings: Settings) -> None:
        self._applies = is_loopback(settings.host)
        named = (*settings.allowed_hosts, urlsplit(settings.public_url or "").netloc)
        self._names = {name for name in map(_host_name, named) if name}

    def allows_host(self, host: str) -> bool:
        return not self._applies or self._is_ours(host)

    def allows_origin(self, origin: str | None) -> bool:
        if not self._applies or origin is None or origin.lower() in _CLIENT_ORIGINS:
            return True
        scheme, _, host = origin.partition("://")
        return scheme in ("http", "https") and self._is_ours(host)

    def _is_ours(self, host: str) -> bool:
        name = _host_name(host)
        return name in self._names or is_loopback(name)


def is_loopback(name: str) -> bool:
    if name in ("localhost", "127.0.0.1"):
        return True
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host else (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""
