"""Rate limits, as token buckets in bounded memory."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

MAX_KEYS = 4096


@dataclass(frozen=True, slots=True)
class Rate:
    burst: int
    per_second: float


CALLS = Rate(burst=100_000, per_second=200)
FAILURES = Rate(burst=60, per_second=0.5)
SIGN_INS = Rate(burst=60, per_second=0.5)
REFRESHES = Rate(burst=60, per_second=1 / 60)


class Limiter:
    """One allowance per key. Not thread-safe. Beyond `MAX_KEYS`, the key used longest ago starts afresh."""

    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate = rate
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def take(self, key: str) -> int:
        """Spend one turn and return 0, or return the seconds to wait for the next."""
        now, rate = self._clock(), self._rate
        left, then = self._buckets.pop(key, (rate.burst, now))
        left = min(rate.burst, left + (now - then) * rate.per_second)
        self._buckets[key] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > MAX_KEYS:
            self._buckets.popitem(last=False)
        return 0 if left >= 1 else math.ceil((1 - left) / rate.per_second)
