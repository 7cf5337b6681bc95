"""E-invoice reader: the main values first, then a line for each party, item, tax and payment term."""

import re
from base64 import b64decode
from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from everkeep.documents.attachments import attach
from everkeep.documents.builder import DocumentBuilder, collapse_spaces
from everkeep.documents.invoices.values import Invoice, parse_date, parse_invoice
from everkeep.documents.paragraphs import field_lines
from everkeep.documents.xml import Element, local_name, parse_xml
from everkeep.text.document import DocumentText

_WRAPPER = re.compile(
    r"(?:Header)?ExchangedDocument|\w*TradeTransaction|Applicable(?:Header|SupplyChain)Trade\w+"
    r"|FatturaElettronica(?:Header|Body)|DatiGenerali|DatiBeniServizi"
)
_TECHNICAL = re.compile(
    r"\w*DocumentContext|UBLExtensions|(?:UBLVersion|Customization|Profile)ID|\w*BinaryObject"
    r"|Signature"
)
_WORD = re.compile(r"[A-Z][a-z]+|(?:(?!ID$)[A-Z](?![a-z]))+|ID")
_FILLERS = frozenset(
    """Accounting Applicable Associated Chain Defined Header Included Legal Monetary Specified String Supply
    Time Trade Universal""".split()  # noqa: SIM905
)
_NAMED_BY_PARENT = frozenset(("DateTimeString", "Content", "Value", "CompleteNumber", "URIID"))
_VAGUE = frozenset(("ID", "Name", "TypeCode", "Amount", "ChargeAmount", "IdentificationCode"))
_UNITS = {
    "C62": "",
    "H87": "",
    "EA": "",
    "HUR": "h",
    "DAY": "days",
    "MON": "months",
    "KWH": "kWh",
    "KGM": "kg",
}
_UNITS |= {"LTR": "l", "MTR": "m", "MTK": "m²", "MTQ": "m³", "KMT": "km"}
"""The household's share of UN/ECE Recommendation 20. Any other unit reads as its code."""


def read_invoice(data: bytes) -> DocumentText:
    builder, root = DocumentBuilder(), parse_xml(data, long_texts=True)
    builder.add(_summary(parse_invoice(root)))
    builder.add(field_lines(_details(root)))
    for file in root.iter("{*}EmbeddedDocumentBinaryObject", "{*}AttachmentBinaryObject"):
        attach(builder, file.get("filename", ""), partial(b64decode, file.text or ""))
    for file in root.iter("{*}Allegati"):
        attach(
            builder,
            file.findtext("{*}NomeAttachment", ""),
            partial(b64decode, file.findtext("{*}Attachment", "")),
        )
    return builder.finish()


def _summary(invoice: Invoice) -> list[str]:
    def money(amount: Decimal | None) -> str:
        return "" if amount is None else f"{amount} {invoice.currency}".strip()

    kind = "Credit note" if invoice.is_credit_note else "Invoice"
    fields = [
        (f"{kind} number", invoice.number),
        (f"{kind} date", invoice.issued),
        ("Due date", invoice.due),
        ("Seller", invoice.seller),
        ("Buyer", invoice.buyer),
        ("Total without tax", money(invoice.net)),
        ("Total with tax", money(invoice.total)),
        ("Already paid", money(invoice.prepaid or None)),
        ("Amount credited" if invoice.is_credit_note else "Amount payable", money(invoice.payable)),
    ]
    return field_lines(fields)


def _details(parent: Element) -> Iterator[tuple[str, str]]:
    """The standards have hundreds of fields, so each is labelled with the words of its own name."""
    for block in parent:
        if _WRAPPER.fullmatch(local_name(block)):
            yield from _details(block)
        else:
            label = _words(block)
            yield label[:1].upper() + label[1:], " | ".join(_fields(block, block))


def _fields(element: Element, block: Element) -> Iterator[str]:
    name = local_name(element)
    if _TECHNICAL.fullmatch(name) or (name == "Attachment" and not len(element)):
        return
    if name == "ChargeIndicator":
        yield "surcharge" if "".join(map(str, element.itertext())).strip() in ("true", "1") else "discount"
    elif len(element):
        for child in element:
            yield from _fields(child, block)
    elif value := _value(element):
        yield f"{_label(element, block)} {value}".strip()


def _label(field: Element, block: Element) -> str:
    if field is block:
        return ""
    parent, name = field.getparent(), local_name(field)
    outer = "" if parent is None or parent is block else _words(parent)
    if name in _NAMED_BY_PARENT:
        return outer
    own = _words(field)
    return f"{outer.removesuffix(own).strip()} {own}" if name in _VAGUE else own


def _value(field: Element) -> str:
    text = collapse_spaces(field.text or "")
    if field.get("format") == "102":
        return str(parse_date(text) or text)
    unit = field.get("unitCode") or field.get("currencyID", "")
    return text and f"{text} {_UNITS.get(unit, unit)}".strip()


def _words(element: Element) -> str:
    words = [word for word in _WORD.findall(local_name(element)) if word not in _FILLERS]
    return " ".join(word if word.isupper() else word.lower() for word in dict.fromkeys(words))
