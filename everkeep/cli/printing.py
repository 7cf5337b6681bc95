"""How commands spell what they list."""

from datetime import datetime


def local_time(when: float | None) -> str:
    """A Unix time in the user's zone."""
    return f"{datetime.fromtimestamp(when).astimezone():%Y-%m-%d %H:%M}" if when else "never"
