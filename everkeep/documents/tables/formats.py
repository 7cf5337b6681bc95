"""Which files are tables. The server imports this module, so it loads no reader."""

import re

from everkeep.documents.formats import FORMATS, HEAD_BYTES, UNKNOWN_OFFICE, identify, suffix_of

_WORKBOOK_SUFFIXES = {
    suffix for suffix, found in FORMATS.items() if re.search("workbook|spreadsheet", found.title)
}
DELIMITED_SUFFIXES = ("csv", "tsv", "tab")
TABLE_SUFFIXES = (*DELIMITED_SUFFIXES, *sorted(_WORKBOOK_SUFFIXES), "ofx", "qfx", "qif", "sta")
BANK_FORMATS = ("ofx", "camt", "qif", "mt940")
# Banks name these .txt, .sta, .940, .mta, .swi, .qfx and more, so only the content tells.
_STATEMENTS = {
    "ofx": re.compile(rb"\W*OFXHEADER|\W*<.*?<OFX[\s>]|\W*<OFX[\s>]", re.IGNORECASE | re.DOTALL),
    "camt": re.compile(rb"\W*<.*?BkToCstmr(?:Stmt|AcctRpt|DbtCdtNtfctn)", re.DOTALL),
    "qif": re.compile(rb"\W*!(?:Type:|Account|Option:|Clear:)", re.IGNORECASE),
    "mt940": re.compile(rb".{0,400}?(?<![\w:]):20:.*?[\r\n@] *:25:", re.DOTALL),
    "workbook": re.compile(rb"\W*<.*?Workbook[^>]*urn:schemas-microsoft-com:office:spreadsheet", re.DOTALL),
}


def table_format(name: str, head: bytes) -> str | None:
    """One of "delimited", "workbook" and the `BANK_FORMATS`.

    `head` is the file's first `HEAD_BYTES` or more.
    """
    suffix, found = suffix_of(name), identify(name, head)
    if found and not found.is_text:
        is_workbook = (
            found is UNKNOWN_OFFICE or found.suffix in _WORKBOOK_SUFFIXES or suffix in _WORKBOOK_SUFFIXES
        )
        return "workbook" if is_workbook else None
    start = head[:HEAD_BYTES].replace(b"\0", b"")
    if statement := next((kind for kind, mark in _STATEMENTS.items() if mark.match(start)), None):
        return statement
    return "delimited" if suffix in (*DELIMITED_SUFFIXES, "txt", *_WORKBOOK_SUFFIXES) else None


def has_table_name(name: str) -> bool:
    return suffix_of(name) in TABLE_SUFFIXES
