"""OAuth sign-ins that wait for the owner, and the owner's offers and decisions."""

import threading
from collections import Counter, deque
from dataclasses import asdict, dataclass
from typing import Any

from everkeep.access.oauth import redirects
from everkeep.access.rights import Rights

MAX_WAITING = 20
MAX_CANCELLED = 1000


@dataclass(frozen=True, kw_only=True, slots=True)
class SignIn:
    id: str
    program: str
    """The OAuth client id."""
    name: str
    """What the program calls itself, which proves nothing."""
    redirect: str
    redirect_was_given: bool
    challenge: str
    state: str | None
    base: str
    visitor: str
    expires: int

    @property
    def number(self) -> str:
        """Shown on the consent page and on the owner's, so that a stranger's request is told apart."""
        digits = f"{int(self.id, 16) % 1_000_000:06}"
        return f"{digits[:3]} {digits[3:]}"

    @property
    def destination(self) -> str:
        return redirects.destination_of(self.redirect)


@dataclass(frozen=True, kw_only=True, slots=True)
class Offer:
    """The access that the owner chose for a sign-in still to come. Its code approves that one."""

    id: str
    name: str
    rights: Rights
    expires: int
    """Until when its code is taken."""
    is_used: bool = False

    @classmethod
    def load(cls, record: dict[str, Any]) -> "Offer":
        values: dict[str, Any] = record | {"rights": Rights.load(record["rights"])}
        return cls(**values)

    def dump(self) -> dict[str, Any]:
        return asdict(self) | {"rights": self.rights.dump()}

    def is_open(self, now: float) -> bool:
        return not self.is_used and self.expires > now


@dataclass(frozen=True, kw_only=True, slots=True)
class Decision:
    sign_in: SignIn
    name: str
    rights: Rights | None
    """None if the owner said no."""
    expires: int
    """Until when its authorization code can be exchanged."""
    client_id: str | None = None
    """The named client that the exchange made."""

    @classmethod
    def load(cls, record: dict[str, Any]) -> "Decision":
        return cls(
            sign_in=SignIn(**record["sign_in"]),
            name=record["name"],
            rights=record["rights"] and Rights.load(record["rights"]),
            expires=record["expires"],
            client_id=record["client_id"],
        )

    def dump(self) -> dict[str, Any]:
        return asdict(self) | {"rights": self.rights and self.rights.dump()}


class WaitingList:
    """Pending sign-ins, in memory. When it is full, the IP address with most of them loses its oldest."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[str, SignIn] = {}
        self._cancelled: deque[str] = deque(maxlen=MAX_CANCELLED)

    def add(self, sign_in: SignIn) -> None:
        with self._lock:
            self._entries[sign_in.id] = sign_in
            if len(self._entries) > MAX_WAITING:
                counts = Counter(entry.visitor for entry in self._entries.values())
                del self._entries[max(self._entries.values(), key=lambda entry: counts[entry.visitor]).id]

    def drop(self, sign_in: SignIn) -> None:
        with self._lock:
            self._entries.pop(sign_in.id, None)

    def cancel(self, sign_in: SignIn) -> None:
        with self._lock:
            self._entries.pop(sign_in.id, None)
            self._cancelled.append(sign_in.id)

    def is_cancelled(self, sign_in: SignIn) -> bool:
        with self._lock:
            return sign_in.id in self._cancelled

    def newest_first(self) -> list[SignIn]:
        with self._lock:
            return sorted(self._entries.values(), key=lambda entry: entry.expires, reverse=True)
