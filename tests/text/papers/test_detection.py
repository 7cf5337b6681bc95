from datetime import date
from decimal import Decimal
from email.message import EmailMessage

import pytest

from everkeep.documents.builder import DocumentBuilder, plain_document
from everkeep.documents.dispatch import read_document
from everkeep.documents.formats import FORMATS
from everkeep.text.document import DocumentText, Location, LocationKind
from everkeep.text.papers.detection import detect_values
from everkeep.text.values.locales import Locale
from tests.documents.builders import simple_docx, simple_xlsx

BILL = ("Invoice R-17", "Invoice date: 2 March 2026", "Total: 119.00 EUR")


def ubl(total="119.00", payable="119.00", number="R-17", root="Invoice"):
    return f"""<{root} xmlns="urn:oasis:names:specification:ubl:schema:xsd:{root}-2">
    <ID>{number}</ID><IssueDate>2026-03-01</IssueDate><DueDate>2026-03-15</DueDate>
    <DocumentCurrencyCode>EUR</DocumentCurrencyCode>
    <AccountingSupplierParty><Party><PartyName><Name>3 Gärten</Name></PartyName></Party>
    </AccountingSupplierParty>
    <LegalMonetaryTotal><TaxExclusiveAmount>100</TaxExclusiveAmount>
    <TaxInclusiveAmount>{total}</TaxInclusiveAmount><PayableAmount>{payable}</PayableAmount></LegalMonetaryTotal>
    </{root}>""".encode()


def values(document, locale="de"):
    found = detect_values(document, Locale.parse(locale)).known()
    lines = document.text.split("\n")
    assert all(lines[each.line - 1].endswith(each.quote) for each in found.values())
    return {key: str(each.value) for key, each in found.items()}


def page(*lines, ocr=False):
    return DocumentText(
        "\n".join(lines), FORMATS["pdf"], (Location(1, LocationKind.PAGE, "", "", "", ocr=ocr),)
    )


def with_xml(lines, xml):
    builder = DocumentBuilder()
    builder.include(plain_document(lines), LocationKind.PAGE)
    builder.include(read_document(xml, "a.xml"), LocationKind.ATTACHMENT, name="factur-x.xml")
    document = builder.finish()
    return DocumentText(document.text, FORMATS["pdf"], document.locations)


def mail(subject, body, **attachments):
    message = EmailMessage()
    message["From"] = "Example Energy <bills@example.com>"
    message["Date"] = "Thu, 05 Mar 2026 23:30:00 -0800"
    message["Subject"] = subject
    message.set_content(body)
    for name, content in attachments.items():
        message.add_attachment(content, "application", "octet-stream", filename=name.replace("_", "."))
    return read_document(bytes(message), "a.eml")


FROM_XML = {
    "date": "2026-03-01",
    "due": "2026-03-15",
    "total": "119.00",
    "currency": "EUR",
    "issuer": "3 Gärten",
}
FROM_HEADERS = {"date": "2026-03-05", "issuer": "Example Energy"}


@pytest.mark.parametrize(
    ("xml", "changes"),
    [
        (ubl(), {}),
        (ubl(payable="19.00"), {}),
        (ubl(total="119.000", payable="119.000"), {"total": "119.000"}),
        (ubl(payable="0"), {"due": None}),
        (ubl(root="CreditNote"), {"total": "-119.00", "due": None}),
    ],
    ids=["plain", "partly paid", "three decimals", "paid", "credit note"],
)
def test_an_e_invoice_gives_its_total_and_not_what_is_left_to_pay(xml, changes):
    expected = {key: value for key, value in (FROM_XML | changes).items() if value}

    assert values(read_document(xml, "a.xml")) == expected


def test_an_italian_e_invoice_need_not_state_its_total():
    body = """<FatturaElettronicaBody><DatiGenerali><DatiGeneraliDocumento><TipoDocumento>TD01</TipoDocumento>
    <Divisa>EUR</Divisa><Data>2026-03-01</Data><Numero>7</Numero></DatiGeneraliDocumento></DatiGenerali>
    <DatiBeniServizi><DatiRiepilogo><ImponibileImporto>100.00</ImponibileImporto><Imposta>19.00</Imposta>
    </DatiRiepilogo></DatiBeniServizi><DatiPagamento><DettaglioPagamento>
    <DataScadenzaPagamento>2026-03-15</DataScadenzaPagamento></DettaglioPagamento></DatiPagamento>
    <Allegati><NomeAttachment>a.txt</NomeAttachment><Attachment>R3Jhemll</Attachment></Allegati>
    </FatturaElettronicaBody>"""
    xml = """<p:FatturaElettronica xmlns:p="urn:example"><FatturaElettronicaHeader><CedentePrestatore>
    <DatiAnagrafici><Anagrafica><Denominazione>3 Gärten</Denominazione></Anagrafica></DatiAnagrafici>
    </CedentePrestatore></FatturaElettronicaHeader>{}</p:FatturaElettronica>"""
    one, batch = (read_document(xml.format(body * count).encode(), "a.xml") for count in (1, 2))

    assert values(one) == FROM_XML
    assert one.text.endswith("Grazie")
    assert "R3Jhemll" not in one.text
    assert "total" not in values(batch)


def test_xml_counts_only_if_it_belongs_to_the_page():
    printed = {"date": "2026-03-02", "total": "119.00", "currency": "EUR"}

    assert values(with_xml(BILL, ubl())) == FROM_XML
    assert "due" not in values(with_xml([*BILL, "Due date: 20 March 2026"], ubl(payable="0")))
    assert values(with_xml(["A picture"], ubl())) == FROM_XML
    assert values(with_xml(BILL, ubl("5.00", "5.00", number="X-1"))) == printed
    assert values(with_xml(BILL, ubl("5.00", "5.00"))).keys() == {"date", "due", "issuer"}


def test_a_mail_has_the_values_of_its_bill():
    other = simple_docx("Invoice", "Total: 5.00 EUR")
    in_body = mail("Your bill is ready", "Amount due: £42.10\nPayable within 10 days")
    attached = mail("Hello", "See the file.", terms_txt=b"Total: 1.00 EUR", a_docx=simple_docx(*BILL))

    assert values(mail("Dinner", "Total: 80.00 EUR\nCash: 80.00 EUR")) == FROM_HEADERS
    assert values(in_body) == FROM_HEADERS | {"total": "42.10", "currency": "GBP", "due": "2026-03-15"}
    assert values(attached) == FROM_HEADERS | {"date": "2026-03-02", "total": "119.00", "currency": "EUR"}
    assert values(mail("Hello", "Both.", a_xml=ubl(), b_docx=simple_docx(*BILL))) == FROM_XML
    assert values(mail("Hello", "Two.", a_docx=simple_docx(*BILL), b_docx=other)) == FROM_HEADERS


def test_a_workbook_counts_only_if_it_is_titled_as_a_bill():
    rows = [["Date", "2026-03-02"], ["VAT", 19], ["Total", 119.5]]

    assert values(read_document(simple_xlsx(Costs=rows), "a.xlsx")) == {}
    assert values(read_document(simple_xlsx(Costs=[["Invoice"], *rows]), "a.xlsx"))["total"] == "119.5"


def test_the_locale_decides_only_what_the_paper_leaves_open_and_says_so():
    def read(locale, *lines):
        found = detect_values(page("Invoice", "Date: 03/04/2026", *lines), Locale.parse(locale)).known()
        return {key: (each.value, each.is_assumed) for key, each in found.items()}

    march, april = date(2026, 3, 4), date(2026, 4, 3)
    assert read("en-AU", "Total: $1,250") == {
        "date": (april, True),
        "total": (Decimal(1250), True),
        "currency": ("AUD", True),
    }
    assert read("en-US")["date"] == (march, True)
    assert read("en-US", "Delivered 25/03/2026")["date"] == (april, False)
    assert read("en-US", "Total: £5.00")["date"] == (april, False)
    assert read("de", "Springfield, IL 62701")["date"] == (march, False)
    assert read("de", "Tel. 217-555-0142")["date"] == (march, True)
    assert read("de", "Rate $5.00", "Total: 5.00", "Balance 0.00 USD")["currency"] == ("USD", False)
    assert "currency" not in read("de", "Total: $5.00")


def test_a_scan_may_have_a_wrong_letter_and_a_space_in_its_total():
    lines = ("Receipt", "Sous-tatal | 10,00", "T0TAI | 12, 50", "Rounding | 0,00")

    assert values(page(*lines, ocr=True)) == {"total": "12.50"}
    assert values(page(*lines)) == {}


def test_our_reading_of_a_scan_wins_over_the_scanners():
    scanners, ours = ("Date: 25.12.2026", "Total | 8,85"), ("Date: 29.12.2026", "Total | 8,35")

    assert values(page("Receipt", *scanners, *ours, ocr=True)) == {"date": "2026-12-29", "total": "8.35"}


def test_an_offer_among_a_slips_items_is_no_title():
    items = ("Brot | 2,00", "Milch | 1,00", "Käse | 3,00", "*** Angebot ***", "Tee | 2,00")

    assert values(page(*items, "Summe | 8,00", "Bar | 8,00", "05.03.2026 10:00"))["total"] == "8.00"


@pytest.mark.parametrize(
    ("ending", "is_paid"),
    [
        ("Betrag dankend erhalten.", True),
        ("Betrag dankend erhalten | Unterschrift | Stempel", True),
        ("Der Rechnungsbetrag wurde bereits per PayPal bezahlt. Gute Reise!", True),
        ("PAID", True),
        ("Status: | Paid", True),
        ("Paid in full on 3 March 2026, thank you", True),
        ("119.00 EUR received with thanks", True),
        ("Facture acquittée le 03/03/2026", True),
        ("Reeds betaald", True),
        ("Zapłacono gotówką", True),
        ("ОПЛАЧЕНО", True),
        ("Thank you for your business\nPAID", True),
        ("*** P A I D ***\nMAR 03 2026", True),
        ("[Comment by Ann] paid 3.3.2026", True),
        ("Payment received", True),
        ("We have received your payment. Thank you!", True),
        ("Payment received on 2 March 2026, thank you", True),
        ("Payment of 119.00 EUR received on 4 March 2026. Thank you.", True),
        ("Thank you for your business | PAID", True),
        ("February | PAID", False),
        ("Your February payment\nPayment received, thank you", False),
        ("Paid by Visa ending 4242 on 3 March 2026", True),
        ("Invoice R-17 has been paid.", True),
        ("Payment received for invoice R-17, thank you", True),
        ("Payment received for invoice R-16, thank you", False),
        ("Payment received for February", False),
        ("Ihre Zahlung ist eingegangen.", True),
        ("Paiement reçu, merci", True),
        ("Betaling ontvangen", True),
        ("Pago recibido", True),
        ("Pagamento ricevuto il 13/03/2026", True),
        ("Betalning mottagen", True),
        ("Оплата получена", True),
        ("Fatura R-17\nPAGO", True),
        ("PAGO", False),
        ("RECEIVED 3 MARCH 2026", False),
        ("UNPAID", False),
        ("Payment not received", False),
        ("Payment received\n5 February 2026", False),
        ("Zahlung erhalten | 119.00 EUR", False),
        ("Account activity\nCalls\nTexts\nData\nPayment received, thank you", False),
        ("Your February bill\nPaid in full", False),
        ("Payment history\nStatus: Paid", False),
        ("Paid by 16 March 2026: 119.00 EUR", False),
        ("Deposit 19.00 EUR\nPAID", False),
        ("Deposit | PAID", False),
        ("Invoice 16 | 119.00 EUR | PAID", False),
        ("DATE | PAID | SIGNATURE", False),
        ("Noch nicht bezahlt", False),
        ("Paid: no", False),
        ("To be paid", False),
        ("Paid: 19.00 EUR", False),
        ("Deposit received with thanks", False),
        ("☐ Betrag dankend erhalten", False),
        ("Bezahlt am:", False),
        ("Date | Paid | Signature", False),
        ("If you have already paid, thank you.", False),
        ("The goods are ours until\npaid in full.", False),
        ("Amount paid: 119.00 EUR", True),
        ("Amount paid 0.00", False),
        ("Amount paid", False),
        ("Paid | 0", False),
        ("Paid | –", False),
        ("Paid\nNo", False),
        ("50% paid", False),
        ("Bezahlt am ........", False),
        ("Paid by", False),
        ("Paid by cash / card / cheque", False),
        ("Betrag dankend erhalten\nDatum, Unterschrift", False),
        ("Payment received 5 March 2026\nThe bank returned it.", False),
        ("Paga con tarjeta", False),
        ("Invoice amount | Amount already paid | Amount due", False),
        ("Invoice 1041 has been paid, thank you.", False),
        ("Paid on 5 February 2026", False),
        ("U.S. POSTAGE\nPAID", False),
        ("THIS INVOICE MUST BE\nPAID IN FULL BY 16 MARCH 2026", False),
        ("Die Ware bleibt unser Eigentum, bis unsere\nRechnung vollständig beglichen ist.", False),
        ("Previous balance 119.00 EUR\nPayment received with thanks 119.00 EUR", False),
    ],
)
def test_a_bill_that_says_it_is_paid_is_not_due(ending, is_paid):
    lines = (*BILL[:2], "Due date: 16 March 2026", "Amount due: 119.00 EUR", *ending.split("\n"))

    for document in (page(*lines), with_xml(lines, ubl())):
        assert ("due" not in values(document)) == is_paid
        assert values(document)["total"] == "119.00"


@pytest.mark.parametrize("items", [500, 540, 600, 5000])
def test_a_long_bill_has_the_total_at_its_end_and_not_that_of_its_first_section(items):
    lines = (*BILL, *["A call to a mobile | 1.00 EUR"] * items, f"Grand total: {119 + items}.00 EUR")

    assert values(page(*lines))["total"] == f"{119 + items}.00"


@pytest.mark.parametrize(
    ("ending", "is_paid"),
    [
        ("Payment received -119.00", True),
        ("Amount paid 119.00\nNet 100.00\nVAT 19.00\nTotal 119.00", True),
        ("Amount paid 119.00\nPlease pay 119.00", False),
        ("Paid\nBalance due 119.00", False),
        ("Paid on 5 March 2026 59.50\nBalance due 59.50", False),
        ("Already paid -119.00\nAmount payable 238.00", False),
        ("Deposit 19.00\nBalance due 100.00\nPAID", True),
        ("VAT INCLUDED\nPAID\nBALANCE DUE 119.00", False),
        ("Amount due 0.00", True),
        ("Payment received 5 February 2026 -119.00", False),
        ("Last payment 119.00", False),
        ("Payment amount 119.00", False),
        ("Overdue amount payable 0.00", False),
    ],
)
def test_only_its_own_payment_settles_a_bill(ending, is_paid):
    found = values(page(*BILL[:2], "Due date: 16 March 2026", "Total: 119.00 EUR", ending))

    assert ("due" not in found) == is_paid


@pytest.mark.parametrize(
    ("opening", "is_paid"),
    [
        ("PAID", True),
        ("Payment received, thank you", False),
        ("Payment received - thank you | -119.00", False),
        ("Your last bill\nPaid in full", False),
        ("Ihre letzte Rechnung\nBereits bezahlt", False),
        ("Status: Paid", True),
        ("Paid", True),
        ("PAYMENT RECEIVED", True),
        ("119.00 EUR paid on 2 March 2026", True),
        ("Facture acquittée", True),
        ("Bill to: Ann Smith | PAID", True),
        ("Your last bill | PAID", False),
        ("Shipping | PAID", False),
        ("Amount paid: 119.00 EUR", False),
        ("Your February bill\nStatus: Paid", False),
        ("Payment received\n119.00 EUR", False),
        ("Payment received\nDirect debit | 119.00 EUR", False),
        ("Paiement reçu le 05/02/2026", False),
        ("Your last bill\nAmount: 119.00 EUR\nStatus: Paid", False),
        ("Last month's bill\nPAID IN FULL", False),
        ("Your February bill\nPaid - thank you", False),
        ("Zahlung dankend erhalten", False),
    ],
)
def test_last_months_payment_above_the_total_leaves_a_bill_due(opening, is_paid):
    lines = (*BILL[:2], *opening.split("\n"), "Total: 119.00 EUR", "Due date: 16 March 2026")

    assert ("due" not in values(page(*lines))) == is_paid


@pytest.mark.parametrize("stamp", [" | PAID", " - BEZAHLT", " (PAYÉ)"])
@pytest.mark.parametrize("stamped", range(4))
def test_a_stamp_may_land_on_the_line_of_the_title_a_date_or_the_total(stamp, stamped):
    lines = [*BILL, "Due date: 16 March 2026"]
    unpaid = values(page(*lines))
    lines[stamped] += stamp

    assert unpaid.pop("due")
    assert values(page(*lines)) == unpaid


@pytest.mark.parametrize(
    ("ending", "is_paid"),
    [
        ("", False),
        ("Payment received, thank you", False),
        ("PAYMENT RECEIVED", False),
        ("PAID", True),
        ("Payment received on 10 March 2026", True),
    ],
)
def test_a_bill_that_lists_last_months_payment_needs_a_stamp_or_a_later_day(ending, is_paid):
    account = ("Previous balance | 80.00", "Payment received | -80.00", "New charges | 119.00")
    lines = (*BILL[:2], "Due date: 16 March 2026", *account, "Amount due | 119.00", ending)

    assert ("due" not in values(page(*lines))) == is_paid


def test_a_payment_whose_date_can_be_read_in_two_ways_settles_nothing():
    lines = ("Invoice", "Date: 2 March 2026", "Total: 119.00", "Net 30", "Payment received 05/02/2026")

    assert values(page(*lines), "en-US")["due"] == "2026-04-01"
