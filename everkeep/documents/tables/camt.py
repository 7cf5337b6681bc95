"""ISO 20022 statements: camt.052, camt.053 and camt.054, in every version."""

from everkeep.documents.tables.cells import exact_number
from everkeep.documents.tables.sheet import LineCount, Sheet
from everkeep.documents.tables.statements import Transaction, joined, statement_sheet
from everkeep.documents.xml import (
    Element,
    chunks_of,
    local_name,
    release,
    stream_xml,
    text_at,
    texts_at,
)


def camt_sheet(data: bytes) -> Sheet:
    transactions, unbooked, account = [], LineCount(), ""
    for element in stream_xml(chunks_of(data), "{*}Acct", "{*}Ntry"):
        if next(element.iterancestors("{*}Ntry"), None) is not None:
            continue
        line = element.sourceline or 0
        if local_name(element) == "Acct":
            account = text_at(element, "Id/IBAN", "Id/Othr/Id")
        elif text_at(element, "Sts", "Sts/Cd") in ("PDNG", "INFO", "FUTR"):
            unbooked.add(line)
        else:
            transactions.append((line, _transaction(element, account)))
        release(element)
    return statement_sheet(transactions, unbooked.notes("documents.unbooked"))


def _transaction(entry: Element, account: str) -> Transaction:
    """A batch is one entry, as on the statement, and names all its parties."""
    is_debit = text_at(entry, "CdtDbtInd") == "DBIT"
    # A reversal has the sign of the money's way, but the parties of the payment that it takes back.
    is_reversal = text_at(entry, "RvslInd") in ("true", "1")
    party = f"NtryDtls/TxDtls/RltdPties/{'Cdtr' if is_debit != is_reversal else 'Dbtr'}"
    amount = ("-" if is_debit else "") + text_at(entry, "Amt")
    remittance = "NtryDtls/TxDtls/RmtInf"
    purposes = texts_at(entry, f"{remittance}/Ustrd", f"{remittance}/Strd/CdtrRefInf/Ref")
    return Transaction(
        date=text_at(entry, "BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")[:10],
        amount=exact_number(amount),
        payee=", ".join(dict.fromkeys(texts_at(entry, f"{party}/Nm", f"{party}/Pty/Nm"))),
        memo=joined([*purposes, *texts_at(entry, "NtryDtls/TxDtls/AddtlTxInf", "AddtlNtryInf")]),
        currency=joined(element.get("Ccy") for element in entry.iterfind("{*}Amt")),
        account=account,
        reference=text_at(entry, "AcctSvcrRef", "NtryRef"),
    )
