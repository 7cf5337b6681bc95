"""What the owner typed into a paper's form, as changes to its sidecar."""

import re
from collections.abc import Mapping
from datetime import date

from everkeep.text.markdown.metadata import Note, split_tags, tag_at, tag_key
from everkeep.text.state_words import CLOSED, FLAGS, PAID, STATE_KEYS
from everkeep.text.values.amounts import read_amount
from everkeep.text.values.currencies import currency_code, currency_of
from everkeep.text.values.dates import read_date
from everkeep.text.values.locales import Locale
from everkeep.ui.errors import PageError

VALUE_KEYS = ("date", "total", "currency", "due", "issuer")
_CODE = re.compile("[A-Z]{3}")
_MAX_TOTAL = 10**13
"""The index holds totals as floats, which keep the cents of anything less."""
_ECHOED_CHARS = 80


def corrections(form: Mapping[str, str], sidecar: Note, locale: Locale) -> dict[str, object]:
    """Only what differs from the `shown_` fields, so that the rest stays as it is detected."""
    typed = {
        key: text
        for key in (*VALUE_KEYS, "tags", "paid")
        if (text := " ".join(form.get(key, "").split())) != " ".join(form.get(f"shown_{key}", "").split())
    }
    changes: dict[str, object] = {key: typed[key] or None for key in VALUE_KEYS if key in typed}
    for key in ("date", "due"):
        if typed.get(key):
            changes[key] = _date(typed[key], locale)
    if typed.get("total"):
        changes |= _total(typed["total"], locale)
    if typed.get("currency"):
        changes["currency"] = _currency(typed["currency"], locale)
    tags = _tags(typed["tags"], sidecar) if "tags" in typed else list(sidecar.tags)
    if "paid" in typed:
        changes["paid"] = bool(typed["paid"])
    if changes.get("paid") is False:
        changes |= _reopened(sidecar)
        tags = [tag for tag in tags if tag_key(tag) not in FLAGS]
    if tags != list(sidecar.tags):
        changes["tags"] = tags or None
    return changes


def _date(text: str, locale: Locale) -> date:
    if day := read_date(text, locale):
        return day
    raise PageError("bad_date", text=text[:_ECHOED_CHARS])


def _total(text: str, locale: Locale) -> dict[str, object]:
    """With the currency, if the text names one."""
    amount = read_amount(text, locale)
    if amount is None or abs(amount.value) >= _MAX_TOTAL:
        raise PageError("bad_total", text=text[:_ECHOED_CHARS])
    total = -abs(amount.value) if amount.is_credit else amount.value
    currency = {"currency": _currency(amount.currency, locale)} if amount.currency else {}
    return {"total": float(total), **currency}


def _currency(text: str, locale: Locale) -> str:
    code = currency_code(currency_of(text), locale) or text.upper()
    if not _CODE.fullmatch(code):
        raise PageError("bad_currency", text=text[:_ECHOED_CHARS])
    return code


def _tags(text: str, sidecar: Note) -> list[str]:
    tags = list(dict.fromkeys(tag.lstrip("#") for tag in split_tags([text])))
    for tag in tags:
        if tag_key(tag) not in sidecar.tags and tag_at(f"#{tag}", 0) != tag:
            raise PageError("no_tag", text=tag[:_ECHOED_CHARS])
    return tags


def _reopened(sidecar: Note) -> dict[str, object]:
    """Assistants and Home Assistant's to-do list have other ways to say that it is paid."""
    stated = {key: " ".join(values).casefold() for key, values in sidecar.properties.items()}
    states = {key: "open" for key in STATE_KEYS if stated.get(key) in CLOSED + PAID}
    return {**states, **{key: False for key in FLAGS if key in stated}}
