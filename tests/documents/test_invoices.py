import io
from datetime import date
from decimal import Decimal

import pypdfium2 as pdfium

from everkeep.documents.invoices.values import parse_invoice
from everkeep.documents.xml import parse_xml
from tests.documents.builders import lines, placed
from tests.documents.printed import make_pdf

UBL = """<?xml version="1.0" encoding="UTF-8"?>
<!-- <Order> -->
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2" xmlns:b="urn:b">
<b:CustomizationID>urn:cen.eu:en16931:2017</b:CustomizationID>
<b:ID>R-7</b:ID><b:IssueDate>2026-03-05+01:00</b:IssueDate><b:DueDate>soon</b:DueDate>
<b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
<AccountingSupplierParty><Party><PartyName><b:Name>Wärme AG</b:Name></PartyName>
</Party></AccountingSupplierParty>
<LegalMonetaryTotal><b:TaxInclusiveAmount currencyID="EUR">119.00</b:TaxInclusiveAmount>
<b:PrepaidAmount>119.00</b:PrepaidAmount><b:PayableAmount>0.00</b:PayableAmount></LegalMonetaryTotal>
<InvoiceLine><b:InvoicedQuantity unitCode="KWH">400</b:InvoicedQuantity><Item><b:Name>Gas</b:Name></Item>
<AllowanceCharge><b:ChargeIndicator>false</b:ChargeIndicator><b:Amount>5</b:Amount></AllowanceCharge></InvoiceLine>
</Invoice>""".encode()
CII = b"""<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
<r:ExchangedDocument><ID>G-2</ID><TypeCode>381</TypeCode>
<IssueDateTime><DateTimeString format="102">20260305</DateTimeString></IssueDateTime></r:ExchangedDocument>
<r:SupplyChainTradeTransaction><ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>CHF</InvoiceCurrencyCode>
<SpecifiedTradePaymentTerms><DueDateDateTime><DateTimeString format="102">20260404</DateTimeString>
</DueDateDateTime></SpecifiedTradePaymentTerms>
<SpecifiedTradeSettlementHeaderMonetarySummation><GrandTotalAmount>42.50</GrandTotalAmount>
</SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement>
</r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""


def test_ubl_gives_its_main_values_and_then_every_field():
    assert lines(UBL, "a.xml") == [
        "Invoice number: R-7",
        "Invoice date: 2026-03-05",
        "Seller: Wärme AG",
        "Total with tax: 119.00 EUR",
        "Already paid: 119.00 EUR",
        "Amount payable: 0.00 EUR",
        "ID: R-7",
        "Issue date: 2026-03-05+01:00",
        "Due date: soon",
        "Document currency code: EUR",
        "Supplier party: party name Wärme AG",
        "Total: tax inclusive amount 119.00 EUR | prepaid amount 119.00 | payable amount 0.00",
        "Invoice line: invoiced quantity 400 kWh | item name Gas | discount | allowance charge amount 5",
    ]


def test_cii_gives_typed_values():
    invoice = parse_invoice(parse_xml(CII))

    assert (invoice.issued, invoice.due) == (date(2026, 3, 5), date(2026, 4, 4))
    assert (invoice.total, invoice.currency, invoice.payable) == (Decimal("42.50"), "CHF", None)
    assert invoice.is_credit_note


def test_the_xml_in_a_pdf_follows_its_pages():
    document = pdfium.PdfDocument(make_pdf([["Gutschrift"]]))
    document.new_attachment("factur-x.xml").set_data(CII)
    document.save(saved := io.BytesIO())

    assert placed(saved.getvalue(), "a.pdf")[:2] == [
        ("p.1", "Gutschrift"),
        ("attachment factur-x.xml", "Credit note number: G-2"),
    ]
