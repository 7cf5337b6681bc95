"""Masking a whole text, and carrying its secrets through an edit of the masked text."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from everkeep.errors import EverkeepError
from everkeep.text.document import DocumentText
from everkeep.text.lines import end_of_line, start_of_line
from everkeep.text.secrets.bookings import booking_at
from everkeep.text.secrets.file_names import named_secrets, secrets_of_attachments
from everkeep.text.secrets.formats import Span, formatted_secrets
from everkeep.text.secrets.jotted import jotted_values
from everkeep.text.secrets.labels import labels_in
from everkeep.text.secrets.lists import listed_secrets
from everkeep.text.secrets.nested import nested_secrets
from everkeep.text.secrets.next_line import values_of
from everkeep.text.secrets.tables import table_secrets
from everkeep.text.splicing import Splice, apply_splices, common_ends

MASK = "[secret]"
VERSION = 12
"""Raise it when any text would be masked differently, through `words.toml` too. That rebuilds the index."""

# Paging through a long text, or hitting it in search after search, should not scan it each time.
_LONG_CHARS = 2000
_MAX_KNOWN = 500
_FEW_SECRETS = 100
_known: dict[bytes, list[Span]] = {}


def find_secrets(text: str, name: str = "") -> list[Span]:
    """In order and apart, each within one line. A mask that the text holds already counts as one."""
    spans = _remembered(text)
    return _merged([*spans, *named]) if (named := named_secrets(text, name)) else spans


def _remembered(text: str) -> list[Span]:
    if len(text) < _LONG_CHARS:
        return _scan(text)
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
    if (known := _known.get(digest)) is not None:
        return known
    if len(spans := _scan(text)) <= _FEW_SECRETS:
        if len(_known) >= _MAX_KNOWN:
            _known.clear()
        _known[digest] = spans
    return spans


def _scan(text: str) -> list[Span]:
    return _merged([*formatted_secrets(text), *_labelled(text), *_masks(text)])


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def mask(text: str, name: str = "") -> str:
    """Every line keeps its number. Pass a whole text and its file's name: either may hold the label."""
    return _masked(text, find_secrets(text, name))


def holds_secret(text: str, name: str = "") -> bool:
    return mask(text, name) != text


def may_hold_secret(text: str) -> bool:
    """If not, then neither does any run of its lines."""
    return any(labels_in(text)) or any(formatted_secrets(text))


def mask_document(document: DocumentText, name: str = "") -> DocumentText:
    """Equal to the document if it holds no secret. A location may be named by a mail's subject."""
    locations = (replace(at, name=mask(at.name), citation=mask(at.citation)) for at in document.locations)
    spans = _merged([*find_secrets(document.text, name), *secrets_of_attachments(document)])
    return replace(document, text=_masked(document.text, spans), locations=tuple(locations))


def document_holds_secret(document: DocumentText, name: str) -> bool:
    return mask_document(document, name) != document


def restore_secrets(original: str, edited: str, name: str = "") -> str:
    """Given an edit of `mask(original)`, the same edit of the original.

    It is refused unless each line with a secret stays as it is, and stays masked. No comparison here involves
    a secret's value, so the outcome cannot confirm a guess.
    """
    spans = find_secrets(original, name)
    shown = _masked(original, spans)
    if edited.count(MASK) > len(spans):
        raise EverkeepError("text.mask_written")
    if _masked_lines(edited) != _masked_lines(shown) or _may_swap_secrets(shown, edited):
        raise EverkeepError("text.secret_touched")
    splices = [Splice(*at, original[slice(*span)]) for at, span in zip(_masks(edited), spans, strict=True)]
    restored = apply_splices(edited, splices)
    found, shift, covered = iter(find_secrets(restored, name)), 0, (0, 0)
    for start, _, secret in splices:
        while covered[1] < start + shift + len(secret):
            covered = next(found, (len(restored), len(restored)))
        if covered[0] > start + shift:
            raise EverkeepError("text.secret_exposed")
        shift += len(secret) - len(MASK)
    return restored


def _labelled(text: str) -> Iterator[Span]:
    value_end = line_end = table_end = list_end = row_end = 0
    booking = None
    for label in labels_in(text):
        if label.start >= table_end:
            line_end = end_of_line(text, label.start)
            spans, table_end = table_secrets(text, start_of_line(text, label.start))
            yield from spans
        if label.start >= row_end:
            booking = booking_at(text, start_of_line(text, label.start))
            row_end = booking.end if booking else end_of_line(text, label.start)
        if label.start >= list_end:
            spans, list_end = nested_secrets(text, label)
            if list_end == label.end:
                spans, list_end = listed_secrets(text, label)
            yield from spans
        if label.start < value_end:
            continue
        yield from booking.jotted(label) if booking else jotted_values(text, label)
        is_in_header = label.start < line_end < table_end
        for start, end in booking.values(label) if booking else values_of(text, label):
            if not is_in_header or start < line_end:
                value_end = end
                yield start, end


def _masked(text: str, spans: list[Span]) -> str:
    return apply_splices(text, (Splice(start, end, MASK) for start, end in spans))


def _masks(text: str) -> Iterator[Span]:
    end = 0
    while (start := text.find(MASK, end)) >= 0:
        end = start + len(MASK)
        yield start, end


def _masked_lines(text: str) -> list[str]:
    return [line.removesuffix("\r") for line in text.split("\n") if MASK in line]


def _may_swap_secrets(shown: str, edited: str) -> bool:
    """Lines that read alike could have changed places unseen, if one lies between two changes."""
    head, tail = common_ends(shown, edited)
    counts = Counter(_masked_lines(shown))
    between = shown[end_of_line(shown, head) : start_of_line(shown, len(shown) - tail)]
    return any(counts[line] > 1 for line in _masked_lines(between))
