"""An e-invoice's main values, found in either syntax."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation

from everkeep.documents.builder import collapse_spaces
from everkeep.documents.zip import Element, local_name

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
    def text(name: str) -> str:
        paths = ("/".join(f"{{*}}{step}" for step in path.split("/")) for path in _PATHS[name].split())
        return next(filter(None, (collapse_spaces(root.findtext(path, "")) for path in paths)), "")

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
    return amount if amount.is_finite() else None
