"""An e-invoice's main values, found in UBL, CII or FatturaPA."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation

from everkeep.documents.builder import collapse_spaces
from everkeep.documents.xml import Element, local_name, text_at

# Where UBL has each value, then CII, then CII as ZUGFeRD 1 wrote it. Each path starts at the root.
_PATHS = {
    "number": "ID ExchangedDocument/ID HeaderExchangedDocument/ID",
    "type": "InvoiceTypeCode CreditNoteTypeCode ExchangedDocument/TypeCode HeaderExchangedDocument/TypeCode",
    "issued": "IssueDate */IssueDateTime/DateTimeString",
    "due": "DueDate PaymentMeans/PaymentDueDate "
    "*/*/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",
    "currency": "DocumentCurrencyCode */*/InvoiceCurrencyCode",
    "seller": "AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName "
    "AccountingSupplierParty/Party/PartyName/Name */*/SellerTradeParty/Name",
    "buyer": "AccountingCustomerParty/Party/PartyLegalEntity/RegistrationName "
    "AccountingCustomerParty/Party/PartyName/Name */*/BuyerTradeParty/Name",
    "net": "LegalMonetaryTotal/TaxExclusiveAmount */*/*/TaxBasisTotalAmount",
    "total": "LegalMonetaryTotal/TaxInclusiveAmount */*/*/GrandTotalAmount",
    "prepaid": "LegalMonetaryTotal/PrepaidAmount */*/*/TotalPrepaidAmount",
    "payable": "LegalMonetaryTotal/PayableAmount */*/*/DuePayableAmount",
}
_MAX_DIGITS = 20
_CREDIT_NOTE_TYPES = frozenset(("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532"))
"""From the code list UNTDID 1001."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Invoice:
    """A value that is missing or malformed is None or empty."""

    number: str
    is_credit_note: bool
    """Its amounts are then owed to the buyer, although they are positive."""
    issued: date | None
    due: date | None
    """The first, if it is paid in instalments."""
    currency: str
    seller: str
    buyer: str
    net: Decimal | None
    total: Decimal | None
    """With tax, and before what was prepaid is taken off."""
    prepaid: Decimal | None
    payable: Decimal | None


def parse_invoice(root: Element) -> Invoice:
    if local_name(root) == "FatturaElettronica":
        return _parse_fattura(root)

    def text(name: str) -> str:
        return collapse_spaces(text_at(root, *_PATHS[name].split()))

    return Invoice(
        number=text("number"),
        is_credit_note=local_name(root) == "CreditNote" or text("type") in _CREDIT_NOTE_TYPES,
        issued=parse_date(text("issued")),
        due=parse_date(text("due")),
        currency=text("currency"),
        seller=text("seller"),
        buyer=text("buyer"),
        net=_amount(text("net")),
        total=_amount(text("total")),
        prepaid=_amount(text("prepaid")),
        payable=_amount(text("payable")),
    )


def _parse_fattura(root: Element) -> Invoice:
    """Italy's format. A file that holds several invoices has only its parties in common."""
    bodies = root.findall("{*}FatturaElettronicaBody")

    def texts(path: str) -> list[str]:
        found = bodies[0].iterfind(".//{*}" + path.replace("/", "/{*}")) if len(bodies) == 1 else ()
        return [collapse_spaces(element.text or "") for element in found]

    def general(name: str) -> str:
        return "".join(texts(f"DatiGeneraliDocumento/{name}")[:1])

    def party(role: str) -> str:
        parts = root.iterfind(f"*/{{*}}{role}/*/{{*}}Anagrafica/*")
        names = (
            part.text or "" for part in parts if local_name(part) in ("Denominazione", "Nome", "Cognome")
        )
        return collapse_spaces(" ".join(names))

    net, tax = texts("DatiRiepilogo/ImponibileImporto"), texts("DatiRiepilogo/Imposta")
    return Invoice(
        number=general("Numero"),
        is_credit_note=general("TipoDocumento") in ("TD04", "TD08"),
        issued=parse_date(general("Data")),
        due=parse_date(min(texts("DataScadenzaPagamento"), default="")),
        currency=general("Divisa"),
        seller=party("CedentePrestatore"),
        buyer=party("CessionarioCommittente"),
        net=_sum(net),
        total=_amount(general("ImportoTotaleDocumento")) or _sum(net + tax),  # Stating it is optional.
        prepaid=None,
        payable=_sum(texts("ImportoPagamento")),
    )


def _sum(texts: list[str]) -> Decimal | None:
    amounts = [amount for text in texts if (amount := _amount(text)) is not None]
    return sum(amounts, Decimal(0)) if amounts and len(amounts) == len(texts) else None


def parse_date(text: str) -> date | None:
    """CII writes 20260305, and UBL 2026-03-05, which a time zone may follow."""
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        return None


def _amount(text: str) -> Decimal | None:
    try:
        amount = Decimal(text)
    except InvalidOperation:
        return None
    return amount if amount.is_finite() and amount.adjusted() < _MAX_DIGITS else None
