"""The words by which front matter says that something is due, done, withdrawn or paid, or runs out."""

import tomllib
from pathlib import Path

_WORDS: dict[str, list[str]] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

STATE_KEYS = ("state", "status", "статус")
"""The first counts where a note has several."""
WITHDRAWN = tuple(_WORDS["withdrawn"])
CLOSED = (*_WORDS["done"], *WITHDRAWN)
PAID = tuple(_WORDS["paid"])
DONE_FLAGS = tuple(_WORDS["done_flags"])
PAID_FLAGS = tuple(_WORDS["paid_flags"])
FLAGS = (*DONE_FLAGS, *PAID_FLAGS)
YES = tuple(_WORDS["yes"])
NO = tuple(_WORDS["no"])
DUE_KEYS = tuple(_WORDS["due_keys"])
EXPIRY_STEMS = tuple(_WORDS["expiry_stems"])
EXPIRY_WORDS = tuple(_WORDS["expiry_words"])
