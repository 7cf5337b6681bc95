"""Recently rejected requests, so that the owner can see why a client does not connect."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from everkeep.messages.message import Message

MAX_REASONS = 30
_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True, slots=True)
class RejectedRequest:
    reason: Message
    client_ip: str
    """The address of the latest caller, as a tunnel reported it."""
    time: float
    count: int


class RejectedRequests:
    """One entry per reason, in memory, so that a flood of one kind hides no other and writes nothing."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._entries: dict[Message, RejectedRequest] = {}

    def record(self, reason: Message, client_ip: str) -> None:
        """`reason` must hold no secret. Only its first occurrence is logged."""
        with self._lock:
            earlier = self._entries.pop(reason, None)
            count = earlier.count + 1 if earlier else 1
            self._entries[reason] = RejectedRequest(
                reason=reason, client_ip=client_ip, time=self._clock(), count=count
            )
            if len(self._entries) > MAX_REASONS:
                del self._entries[next(iter(self._entries))]
        if not earlier:
            _LOGGER.info("Refused a request from %s: %s", client_ip, reason)

    def withdraw(self, reason: Message) -> None:
        """Take back what turned out to be no fault."""
        with self._lock:
            self._entries.pop(reason, None)

    def latest(self) -> list[RejectedRequest]:
        """Newest first."""
        with self._lock:
            return list(reversed(self._entries.values()))
