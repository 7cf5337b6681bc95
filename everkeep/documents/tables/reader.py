"""The tables of a file: its header, typed rows and notes."""

import os
from dataclasses import replace
from typing import BinaryIO

from everkeep.documents.errors import DamagedDocumentError, translate_errors
from everkeep.documents.formats import HEAD_BYTES
from everkeep.documents.tables.delimited import delimited_sheet
from everkeep.documents.tables.formats import table_format
from everkeep.documents.tables.mt940 import mt940_sheet
from everkeep.documents.tables.ofx import ofx_sheet
from everkeep.documents.tables.qif import qif_sheet
from everkeep.documents.tables.sheet import Sheet
from everkeep.documents.tables.splitting import split_sheet
from everkeep.documents.tables.table import TypedTable, unique_names
from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.text.encoding import decode
from everkeep.text.secrets.cells import mask_sheet
from everkeep.text.secrets.masking import mask
from everkeep.text.values.locales import Locale

_MB = 1024 * 1024
_MAX_STREAMED_MB = 250
_MAX_WHOLE_MB = 50
_TEXT_READERS = {"ofx": ofx_sheet, "qif": qif_sheet, "mt940": mt940_sheet}


def read_tables(file: BinaryIO, name: str, locale: Locale, *, masked: bool = False) -> list[TypedTable]:
    """A lone sheet's table is called "data", and several by their sheets. With `masked`, secrets are masked.

    A sheet's further tables come last, as "data_2". Call it in a worker with caps on time and memory.
    """
    sheets = read_sheets(file, name, masked=masked)
    names = unique_names([sheet.name for sheet in sheets], "sheet") if len(sheets) > 1 else ["data"]
    tables, further = [], []
    for sheet, title in zip(sheets, names.copy(), strict=False):
        parts = (TypedTable(part, locale, masked=masked) for part in split_sheet(replace(sheet, name=title)))
        if found := [table for table in parts if table.columns]:
            found.remove(main := max(found, key=lambda table: (table.is_dated, table.cell_count)))
            for table, own in zip(found, unique_names([title] * len(found), "", names), strict=True):
                names.append(own)
                main.link_further_table(table, own)
            tables.append(main)
            further += found
    return tables + further


def read_sheets(file: BinaryIO, name: str, *, masked: bool = False) -> list[Sheet]:
    """Their cells as the file spells them."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    kind = table_format(name, head := file.read(HEAD_BYTES))
    if kind is None:
        raise EverkeepError("documents.no_table")
    if kind == "workbook" and not size:
        raise DamagedDocumentError(Message("documents.empty"))
    if size > (limit := _MAX_STREAMED_MB if kind == "delimited" else _MAX_WHOLE_MB) * _MB:
        raise EverkeepError("documents.table_too_large", megabytes=limit)
    if kind == "delimited":
        return [delimited_sheet(file, name, masked=masked)]
    sheets = _whole_sheets(kind, head + file.read(), name)
    return list(map(_masked, sheets)) if masked else sheets


def _masked(sheet: Sheet) -> Sheet:
    rows = list(sheet.rows)
    shown = zip((line for line, _ in rows), mask_sheet([cells for _, cells in rows]), strict=True)
    return replace(sheet, name=mask(sheet.name), rows=shown)


def _whole_sheets(kind: str, data: bytes, name: str) -> list[Sheet]:
    with translate_errors():
        if kind == "workbook":
            from everkeep.documents.tables.workbooks import workbook_sheets

            return workbook_sheets(data, name)
        if kind == "camt":
            from everkeep.documents.tables.camt import camt_sheet

            return [camt_sheet(data)]
        return [_TEXT_READERS[kind](decode(data).text)]
