"""A word with its box."""

from typing import NamedTuple


class Word(NamedTuple):
    """A word or a phrase on an upright page. Any unit will do; y grows downward."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
