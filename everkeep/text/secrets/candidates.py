"""Whether a piece of text can be a secret, by its look alone."""

import re

from everkeep.text.secrets.labels import Kind, words

PHRASE_WORDS = 8
SEED_WORDS = (12, 18, 24)
PUNCTUATION = ".,;:)"
PLACEHOLDER = re.compile(
    r"!(?:secret|env_var) .*|\$\{.*|\$[A-Z_]+|\{\{.*|<[\w -]+>|[*•x.…_?\\-]+|%s|\[\[.*|[\[{(|>+-]{1,2}"
)
CODE = re.compile(r"[a-z_][\w.]*\(.*\)[,;]?|[a-z]+://.*|\d+(?:\.\d+){2}|(?:~|\.{0,2})/[\w.-]+/[\w./-]*")

_MAX_CODE_CHARS = 400
_RANDOM_KEY_CHARS = 8
_UNUSUAL = re.compile(r"\d|[!#$%&*+@^~?]\w|\w[!#$%&*+@^~]|[a-z][A-Z]")
_NAME = re.compile(r"[A-Za-z][a-z]*+[A-Z][a-z]++")
_MAIL_ADDRESS = re.compile(r"[a-z\d._+-]{2,}+@[a-z\d-]++(?:\.[a-z\d-]++)*\.[a-z]{2,}+")
"""Not "p@ssw0rd.de"."""


def is_value(value: str, kind: Kind) -> bool:
    """Whether what stands in a label's place can be a secret of that kind."""
    if not value or value.lower().rstrip(PUNCTUATION) in words("not") or PLACEHOLDER.fullmatch(value):
        return False
    if kind is Kind.PIN:
        return sum(map(str.isdigit, value)) >= 3
    if kind is Kind.KEY:
        return len(value) >= _RANDOM_KEY_CHARS and " " not in value and looks_random(value)
    return True


def looks_random(token: str) -> bool:
    """It has a digit, a sign or a capital within."""
    return len(token) >= 4 and bool(_UNUSUAL.search(token)) and not CODE.fullmatch(token[:_MAX_CODE_CHARS])


def looks_like_password(token: str) -> bool:
    """For a place where something else may as well stand: one random word, and no name or mail address."""
    is_word = looks_random(token) and len(token.split()) == 1
    return is_word and not (looks_like_name(token) or looks_like_mail_address(token))


def looks_like_name(token: str) -> bool:
    """As "PayPal" or "createdAt"."""
    return bool(_NAME.fullmatch(token))


def looks_like_mail_address(token: str) -> bool:
    return bool(_MAIL_ADDRESS.fullmatch(token))
