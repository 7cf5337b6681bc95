"""How answers, messages and imported notes spell a moment."""

from datetime import UTC, datetime


def utc_stamp(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
