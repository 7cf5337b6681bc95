"""The main token, and how all tokens are generated and hashed."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from everkeep.errors import EverkeepError
from everkeep.state.files import StateError, state_folder, write_private
from everkeep.state.locks import BusyError, locked

VARIABLE = "EVERKEEP_TOKEN"
_WELL_FORMED = re.compile(r"[A-Za-z0-9._~-]{32,1024}")
_MAX_FILE_BYTES = 4096


class OtherTokenError(EverkeepError):
    """A running server takes its token from a source that the command cannot see."""


def new_secret() -> str:
    """192 random bits, as letters and digits only, so that a double click selects all of it."""
    return secrets.token_hex(24)


def digest(secret: str) -> str:
    """What is stored and compared in place of a secret. Random secrets need no salt or slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def connection_lines(token: str) -> str:
    """The two ways in which a client can present a token."""
    return f"/private_{token}/mcp\nAuthorization: Bearer {token}"


class MainToken:
    """The token from a named file, the environment or the state folder, in that order."""

    def __init__(self, state_dir: Path, token_file: Path | None, environment: Mapping[str, str]) -> None:
        self._fixed = None if token_file else environment.get(VARIABLE) or None
        self._state_dir = state_dir
        self._file = (token_file or state_dir / "token").absolute()
        self.just_made = False
        """Whether this object made the token, so that nobody has seen it yet."""

    @classmethod
    def of_running_server(cls, state_dir: Path, environment: Mapping[str, str]) -> "MainToken":
        """For a command that names no file. It must not print or renew a token that no server looks at."""
        own = cls(state_dir, None, environment)
        sources = sorted(filter(None, map(_source_in_use, state_dir.glob("token-*.source"))))
        if not sources or own.source in (VARIABLE, *sources):
            return own
        if len(sources) > 1 or VARIABLE in sources:
            raise OtherTokenError("access.other_token", sources=sources, variable=VARIABLE)
        return cls(state_dir, Path(sources[0]), environment)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Let commands see, while a server runs, where its token comes from."""
        source_file = state_folder(self._state_dir) / f"token-{digest(self.source)[:16]}.source"
        with locked(source_file, shared=True):
            with suppress(OSError):  # A full disk must not keep the server from starting.
                if source_file.read_bytes() != os.fsencode(self.source):
                    source_file.write_bytes(os.fsencode(self.source))
            yield

    @property
    def source(self) -> str:
        """The variable's name or the file's path."""
        return VARIABLE if self._fixed else str(self._file)

    def current(self) -> str:
        """The token as it is now. A missing file is made; processes that race get the same token."""
        token = self.peek()
        if token is None:
            with locked(state_folder(self._state_dir) / "token.lock"):
                token = self.peek() or self._make()
        return token

    def peek(self) -> str | None:
        """Like `current`, but makes nothing."""
        if self._fixed:
            return self._checked(self._fixed)
        try:
            with open(self._file, "rb", buffering=0) as file:
                text = file.read(_MAX_FILE_BYTES).decode("utf-8-sig", errors="replace")
        except FileNotFoundError:
            return None
        except OSError as err:
            raise StateError(self._file, err.strerror) from err
        return self._checked(text)

    def renew(self) -> str:
        """Replace the token. The old one stops working at once."""
        if self._fixed:
            raise EverkeepError("access.fixed_token", variable=VARIABLE)
        with locked(state_folder(self._state_dir) / "token.lock"):
            return self._make()

    def _make(self) -> str:
        token = new_secret()
        write_private(self._file.resolve(), f"{token}\n".encode())
        self.just_made = True
        return token

    def _checked(self, text: str) -> str:
        if _WELL_FORMED.fullmatch(token := text.strip()):
            return token
        if self._fixed:
            raise EverkeepError("access.bad_token_variable", source=self.source)
        raise EverkeepError("access.bad_token_file", source=self.source)


def _source_in_use(source_file: Path) -> str | None:
    # Long enough to outwait another command's check. A server holds the lock for as long as it runs.
    try:
        with locked(source_file, timeout=0.02):
            return None
    except BusyError:
        return os.fsdecode(source_file.read_bytes())
