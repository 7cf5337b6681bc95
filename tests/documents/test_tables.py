import csv
import io
import json
import os
import random
import struct
from datetime import date, datetime

import openpyxl
import pytest

from everkeep.documents.tables import workbooks
from everkeep.documents.tables.reader import read_tables
from everkeep.errors import EverkeepError
from everkeep.text.values.locales import Locale
from tests.documents.builders import odf, record, relationships, saved, simple_xlsx, xls, zipped
from tests.support import CORPUS, needs_corpus


def read(data, name="a.csv", locale="en", **options):
    """The names, rows and note codes of a file's one table."""
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    (table,) = read_tables(file, name, Locale.parse(locale), **options)
    rows = list(table.rows())
    codes = [note.message.code.removeprefix("documents.") for note in table.notes]
    return [column.name for column in table.columns], rows, codes


def values(data, name="a.csv", **options):
    return [row[:-1] for row in read(data, name, **options)[1]]


PAYMENTS = [("2026-01-13", "Bäcker Müller", -1234.5), ("2026-02-01", "Total", 20)]
GERMAN = "Date;Payee;Amount\n13.01.2026;Bäcker Müller;-1.234,50\n01.02.2026;Total;20,00\n"
EXPORTS = {
    "semicolons": GERMAN,
    "cp1252": GERMAN.encode("cp1252"),
    "UTF-16 with tabs": GERMAN.replace(";", "\t").encode("utf-16"),
    "BOM and sep line": "\ufeffsep=;\r\n" + GERMAN.replace("\n", "\r\n"),
    "carriage returns": GERMAN.replace("\n", "\r"),
    "trailing delimiters": GERMAN.replace("\n", ";\n"),
    "titles": "Export, January\nAccount;Savings\nFrom;01.01.2026\nBalance;5,00\n\n" + GERMAN,
    "total and footer": GERMAN + "\nSumme;;-1.214,50\n;;-1.214,50\nErrors excepted\n",
    "balances with dates": GERMAN + "28.02.2026;Endsaldo;999,00\n",
    "header again": GERMAN.replace("\n01.02", "\nDate;Payee;Amount\n01.02"),
    "full-width digits": GERMAN.replace("20,00", "\uff12\uff10\uff0c\uff10\uff10"),
    "units": GERMAN.replace("Amount\n", "Amount\n;;EUR\n"),
    "continuation": GERMAN.replace(" Müller;-1.234,50", ";-1.234,50\n;Müller"),
    "American": 'Date,Payee,Amount\n1/13/26,Bäcker Müller,"($1,234.50)"\n2/1/26,Total,$20.00',
    "Swiss": "Date|Payee|Amount\n13 Jan 2026|Bäcker\xa0Müller|1'234.50-\n1 Feb 2026| Total |20.00",
    "compact dates": "Date,Payee,Amount\n20260113,Bäcker Müller,-1234.5\n20260201,Total,+20",
    "midnights": "Date,Payee,Amount\n2026-01-13 00:00:00,Bäcker Müller,-1234.5\n2026-02-01 00:00:00,Total,20",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_the_same_table_however_it_is_written(name):
    names, rows, _ = read(EXPORTS[name])

    assert (names, [row[:-1] for row in rows]) == (["Date", "Payee", "Amount"], PAYMENTS)


def test_a_row_knows_its_line_after_titles_and_line_breaks():
    assert read('Shop\n\nItem,Price\n"two\nlines",1.5\nmilk,2\n')[1] == [
        ("two\nlines", 1.5, 4),
        ("milk", 2, 6),
    ]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (
            "2026-01-13,rent,5\n2026-01-14,,6",
            "c1 c2 c3",
            [("2026-01-13", "rent", 5), ("2026-01-14", None, 6)],
        ),
        (
            "zip,phone\n00123,+4915112345678\n45678,",
            "zip phone",
            [("00123", "+4915112345678"), ("45678", None)],
        ),
        ("card,seat\n1234567890123456,12D", "card seat", [("1234567890123456", "12D")]),
        (",a,A,_line\nx,1,2,3", "c1 a A_2 _line_2", [("x", 1, 2, 3)]),
        ("Item,2025,2026\nRent,900,950", "Item 2025 2026", [("Rent", 900, 950)]),
        ("Name,City\nAnn,Oslo\nBo,", "Name City", [("Ann", "Oslo"), ("Bo", None)]),
        ("Name,Age\nAnn,\nBo,7", "Name Age", [("Ann", None), ("Bo", 7)]),
        (
            "Name,Age\nAnn,?\nBo,7\nCy,8",
            "Name Age Age_text",
            [("Ann", None, "?"), ("Bo", 7, "7"), ("Cy", 8, "8")],
        ),
        ("Date,Mandate\n46035,46035", "Date Mandate", [("2026-01-13", 46035)]),
        ("Betrag\n12,5\n3,25", "Betrag", [(12.5,), (3.25,)]),
        ("Account;5\n\nDate;Payee;Amount;Balance\n", "Date Payee Amount Balance", []),
        (
            "day,what,paid\n2026-01-13,a,1\n,b,2\n2026-01-14,c,3",
            "day what paid",
            [("2026-01-13", "a", 1), (None, "b", 2), ("2026-01-14", "c", 3)],
        ),
        ("Item,Cost\nTotal Recall,9\nTea,2\nTotal,11", "Item Cost", [("Total Recall", 9), ("Tea", 2)]),
        ("at,v\n13/01/2026 1:05 PM,1", "at v", [("2026-01-13 13:05:00", 1)]),
        ("a;b\n1.250;0,50", "a b", [(1250, 0.5)]),
        ("a,b\n01/02/2026,01/13/2026", "a b", [("2026-01-02", "2026-01-13")]),
    ],
)
def test_names_and_types(text, names, rows):
    assert (read(text)[0], values(text)) == (names.split(), rows)


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (GERMAN, []),
        (EXPORTS["titles"], ["title_rows"]),
        (EXPORTS["total and footer"], ["total_rows", "remark_rows"]),
        (EXPORTS["continuation"], ["continuation_rows"]),
        (GERMAN + "02.02.2026;Shop;about 5\n", ["unreadable_cells"]),
        (GERMAN + "02.02.2026;Shop;5.25\n", ["unreadable_cells"]),
        (GERMAN + "31.02.2026;Shop;5,00\n", ["unreadable_cells"]),
        ("d,what,n\n2026-01-01,a,1.5\n2026-01-02,b,2,50\n", ["ragged_rows"]),
        (GERMAN + "02.02.2026;Alles;-1.214,50\n", ["may_be_total"]),
        ("n\n1\n2\n3\n", []),
        ("What,n\nRent,9\nFood,4\nTea,7\n\nHouse,9\nLiving,11\n", ["other_table_rows"]),
        (GERMAN + "\n;By payee;\n;Müller;-5,00\n", ["other_table_rows"]),
        (GERMAN + "Day;Meter;kWh\n02.02.2026;A;4\n", ["other_table_rows", *["unreadable_cells"] * 2]),
        (GERMAN.replace("\n", "\n\n"), []),
        ("What,n\n\nRent,9\n\nFood,4\n\nTea,7\n", []),
        ("What,In,,For,Out\nPay,30,,Rent,9\nGift,2,,Tea,4\nSale,5,,Total,13\n", ["side_rows"]),
        ("State,n\nCOMPLETED,-1.50\nREVERTED,-2.50\n", ["status_column"]),
        ("Item,Cost\nTea,2.5\nJam,3\nTotal food,5.5\nRent,9\nGas,1\nHouse total,10", ["total_rows"]),
        ("Item,Cost\nTea,2\nTotal Recall,9", ["doubtful_totals"]),
        ("d,n\n01/02/2026,1\n", ["assumed_order"]),
        ("what;n\na;1.250\n", ["assumed_mark"]),
        ("what,n\na,€5\nb,£6\n", ["mixed_currencies"]),
        ("n,in\n5,EUR\n6,GBP\n", ["currency_column"]),
        ("n,way\n5.00,Debit\n6.00,Credit\n", ["sign_column"]),
        ("n,way\n-5.00,Debit\n6.00,Credit\n", []),
    ],
)
def test_whatever_could_falsify_a_sum_is_told(text, notes):
    assert read(text)[2] == notes


def test_a_second_table_in_a_workbook_is_told():
    rows = [["Income", "n"], ["Pay", 30], ["Gift", 2], [], ["Rent", 9], ["Tea", 4]]

    assert read(simple_xlsx(Year=rows), "a.xlsx")[2] == ["other_table_rows"]


INCOME, COSTS = [("Pay", 30), ("Gift", 2)], [("Rent", 9), ("Tea", 4), ("Jam", 1)]
SHEETS = {
    "below": "Income,In\nPay,30\nGift,2\n\nCosts,Out\nRent,9\nTea,4\nJam,1",
    "same header": "Income\nWhat,n\nPay,30\nGift,2\nTotal,32\n,\nCosts\n\nWhat,n\nRent,9\nTea,4\nJam,1",
    "largest first": "Costs,Out\nRent,9\nTea,4\nJam,1\n\n\n,Income,In\n,Pay,30\n,Gift,2",
    "side by side": "What,n,,What,n\nPay,30,,Rent,9\nGift,2,,Tea,4\nTotal,32,,Jam,1",
    "staggered": "Budget\nCosts,Out\nRent,9,,,Income,In\nTea,4,,,Pay,30\nJam,1,,,Gift,2\n",
}


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("layout", SHEETS)
def test_each_table_of_a_sheet_stands_alone(layout, name):
    rows = [
        [int(x) if x.isdigit() else x or None for x in row.split(",")] for row in SHEETS[layout].split("\n")
    ]
    data = SHEETS[layout].encode() if name == "a.csv" else simple_xlsx(Year=rows)

    tables = read_tables(io.BytesIO(data), name, Locale())

    found = {t.name: [tuple(filter(None, row[:-1])) for row in t.rows()] for t in tables}
    assert found == {"data": COSTS, "data_2": INCOME}
    assert '"data_2"' in "".join(str(note.message) for note in tables[0].notes)


@pytest.mark.parametrize(
    "text",
    [
        GERMAN + "\nFebruary\n" + GERMAN,
        "Account;Savings\nFrom;01.01.2026\nTo;28.02.2026\n\n" + GERMAN * 2,
        "Date,What,Who,Cost,Note\n2026-01-20,Rent,,9,\n\nDate,What,Who,Cost,Note\n"
        + "2026-02-12,Tea,Jo,7,x\n" * 3,
        "Item,n,,Shop,Cost\nTea,1,,A,4\nJam,1,,B,2\nOil,2,,A,9\nNuts,1,,B,3\n,,,Total,18",
        "Item,n,,Remark,Tip\nTea,1,,,\nJam,1,,late,2\nOil,2,,,\nNuts,1,,,",
    ],
)
def test_one_table_with_gaps_stays_one(text):
    assert len(values(text)) == 4


def test_the_whole_column_settles_its_type_and_order_and_else_the_locale():
    long = "day,n\n" + "01/02/2026,1\n" * 15_000

    assert values(long + "01/13/2026,2.5\n")[::15_000] == [("2026-01-02", 1.0), ("2026-01-13", 2.5)]
    assert values("d;n\n01/02/2026;1.250", locale="de") == [("2026-02-01", 1250)]
    assert values("d;n\n01/02/2026;1.250", locale="en-US") == [("2026-01-02", 1.25)]


def test_an_empty_workbook_is_called_empty():
    with pytest.raises(EverkeepError, match="empty"):
        read(b"", "a.xlsx")


def test_any_statement_comes_back_from_its_export():
    chance = random.Random(1)
    for _ in range(150):
        delimiter, marks = (
            chance.choice(",;\t|"),
            chance.choice(([",", "."], [".", ","], [" ", ","], ["", "."])),
        )
        day_format, sign = (
            chance.choice(("%d.%m.%Y", "%m/%d/%y", "%d %b %Y")),
            chance.choice(("-{}", "{}-", "({})")),
        )
        records = [
            (
                date(2026, chance.randint(1, 12), chance.randint(13, 28)),
                payee,
                chance.randint(-999_999, 999_999) / 100,
            )
            for payee in chance.choices(
                ("Shop", "Bäcker; Müller", 'The "Inn", Leeds', "7-Eleven"), k=chance.randint(1, 9)
            )
        ]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter)
        writer.writerows(
            chance.choice(([], [["Export"], []], [["Account:", "Savings"], ["Balance:", "5"], []]))
        )
        writer.writerow(("Date", "Payee", "Amount"))
        for day, payee, amount in records:
            number = f"{abs(amount):,.2f}".translate(dict(zip(b",.", marks, strict=True)))
            writer.writerow((f"{day:{day_format}}", payee, sign.format(number) if amount < 0 else number))
        writer.writerows(chance.choice(([], [[], ["Errors excepted"]], [["Total", "", "1"]])))

        assert values(text.getvalue()) == [(str(day), *rest) for day, *rest in records], text.getvalue()


def test_a_quote_that_would_swallow_rows_is_refused():
    with pytest.raises(EverkeepError, match="line 2 is not closed"):
        read('d,what,n\n2026-01-01,"pipe,1\n2026-01-02,tap,2\n')


def test_a_workbook_gives_what_its_cells_hold_rather_than_what_they_show():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.append(["Costs"])
    sheet.append(["day", "zip", "cost", "share", "at"])
    sheet.append([date(2026, 2, 1), 123, -1234.567, 0.19, datetime(2026, 2, 1, 8, 30)])  # noqa: DTZ001
    sheet.append([date(2026, 3, 1), 45678, 0, 1])
    sheet.append(["Total", None, -1234.567])
    for row in sheet["A3:D4"]:
        for cell, code in zip(row, ("m/d/yy", "00000", '#,##0;[Red]#,##0;"-"', "0%"), strict=True):
            cell.number_format, cell.font = code, openpyxl.styles.Font(strike=True, color="FF0000")

    assert read(saved(workbook), "a.xlsx", "de")[1] == [
        ("2026-02-01", "00123", -1234.567, 0.19, "2026-02-01 08:30:00", 3),
        ("2026-03-01", "45678", 0, 1, None, 4),
    ]


def binary(kind, body=b""):
    return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body


def wide(words):
    return struct.pack("<I", len(words)) + words.encode("utf-16-le")


WORKBOOKS = {
    "a.xls": xls(record(0xE0, struct.pack("<HH", 0, 1)), record(0x203, struct.pack("<3Hd", 0, 0, 0, 1.125))),
    "rk.xls": xls(b"", record(0x27E, struct.pack("<3HI", 0, 0, 0, 9 << 2 | 2))),
    "a.xlsb": zipped(
        {
            "_rels/.rels": relationships({"xl/workbook.bin": "officeDocument"}),
            "xl/workbook.bin": binary(156, bytes(8) + wide("a.bin") + wide("Data")),
            "xl/_rels/workbook.bin.rels": relationships({"a.bin": "worksheet"}),
            "xl/a.bin": binary(0, bytes(4)) + binary(5, struct.pack("<IId", 0, 0, 1.125)),
        }
    ),
    "a.ods": odf(
        "spreadsheet",
        '<table:table table:name="A"><table:table-row><table:table-cell office:value="1.125">'
        "<text:p>1,13 €</text:p></table:table-cell></table:table-row></table:table>",
    ),
    "a.xml": '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" '
    'xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="A"><Table><Row><Cell>'
    '<Data ss:Type="Number">1.125</Data></Cell></Row></Table></Worksheet></Workbook>',
    "page.xls": "<html><table><tr><th>n</th></tr><tr><td><b>1,125</b></td></tr></table>",
    "text.xls": "n\t\n1,125\t\n",
}


@pytest.mark.parametrize("name", WORKBOOKS)
def test_every_kind_of_workbook_is_a_table(name):
    assert values(WORKBOOKS[name], name, locale="de") == [(9 if name == "rk.xls" else 1.125,)]


MT940 = """{1:F01BANKDEFFXXXX}{4:
:20:STARTUMS
:25:10020030/1234567
:28C:1
:60F:C251230EUR100,00
:61:2512310102DR12,5NDDTNONREF//77
:86:105?00LASTSCHRIFT?20Strom Jan?21uar?32Stadtwerke
 Nord
:61:260103RC7,NTRFNONREF
:86:/CNTP/NL01BANK01/BANKNL2A/J Smit///REMI/USTD//Rent/
:62F:C260103EUR80,50
:86:Thank you
-}"""
CAMT = """<?xml version="1.0"?><Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.052.001.08">
<BkToCstmrAcctRpt><Rpt><Acct><Id><IBAN>DE02</IBAN></Id></Acct><Bal><Amt Ccy="EUR">9</Amt></Bal>
<Ntry><Amt Ccy="EUR">12.500</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>
<BookgDt><DtTm>2026-01-02T10:00:00</DtTm></BookgDt><NtryDtls><TxDtls><Amt Ccy="USD">14</Amt><RltdPties>
<Dbtr><Pty><Nm>Me</Nm></Pty></Dbtr><Cdtr><Pty><Nm>Shop</Nm></Pty></Cdtr></RltdPties>
<RmtInf><Ustrd>Order</Ustrd><Ustrd>17</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="EUR">1</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>PDNG</Cd></Sts></Ntry>
</Rpt></BkToCstmrAcctRpt></Document>"""
OFX = """OFXHEADER:100\n\n<OFX><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>42</BANKACCTFROM><BANKTRANLIST>
<STMTTRN><TRNTYPE>POS<DTPOSTED>20260102120000.000[-5:EST]<TRNAMT>-12,500<NAME>A &amp; B<MEMO>Tea
<BANKACCTTO><ACCTID>7</BANKACCTTO></STMTTRN>
<STMTTRN><DTPOSTED>20260103</DTPOSTED><TRNAMT>+7</TRNAMT><NAME><![CDATA[<C>]]></NAME></STMTTRN>
</BANKTRANLIST><LEDGERBAL><BALAMT>5</LEDGERBAL></STMTRS></OFX>"""
QIF = "!Type:Cat\nNFood\nDGroceries\n^\n"
QIF += "!Type:Bank\nD1/ 2'26\nT-1,212.50\nPShop\nSFood\n$-5\n^\nD1/13' 6\nU7\nMGift"
STATEMENTS = {
    "a.txt": (
        MT940,
        [
            ("2026-01-02", -12.5, "Stadtwerke Nord", "LASTSCHRIFT Strom Januar", "EUR", "10020030/1234567"),
            ("2026-01-03", -7, "J Smit", "Rent", "EUR", "10020030/1234567"),
        ],
    ),
    "a.xml": (CAMT, [("2026-01-02", -12.5, "Shop", "Order 17", "EUR", "DE02")]),
    "a.qfx": (
        OFX,
        [("2026-01-02", -12.5, "A & B", "Tea", "USD", "42"), ("2026-01-03", 7, "<C>", None, "USD", "42")],
    ),
    "a.qif": (
        QIF,
        [("2026-01-02", -1212.5, "Shop", None, None, None), ("2006-01-13", 7, None, "Gift", None, None)],
    ),
}


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_statement_gives_its_transactions(name):
    text, expected = STATEMENTS[name]

    names, rows, notes = read(text.replace("\n", "\r\n"), name)

    assert names[:6] == ["date", "amount", "payee", "memo", "currency", "account"]
    assert [row[:6] for row in rows] == expected
    assert notes == (["unbooked"] if text is CAMT else [])


def test_a_statement_with_a_part_missing_says_so():
    assert read(MT940.replace("RC7,", "RC8,"), "a.sta")[2] == ["unbalanced"]
    assert read(MT940.partition(":62F:")[0], "a.sta")[2] == ["unbalanced"]
    assert read(OFX.partition("<TRNAMT>+7")[0], "a.ofx")[2] == ["statement_cut"]


@pytest.mark.parametrize(
    "text",
    [
        "site,password,visits\nbank,Tr0ub4dor-3x,5\n",
        "Wifi password,Tr0ub4dor-3x\nRouter,attic\n",
        "site,PIN\n" + "shop,1234\n" * 400 + "bank,Tr0ub4dor-3x\n",
        "a,b\n" + "tea,1\n" * 400 + "site,password\nshop,x7Kq-99az\nbank,Tr0ub4dor-3x\n",
        "n,memo\n" + "1,tea\n" * 400 + "2,password: Tr0ub4dor-3x\n",
    ],
)
def test_secrets_are_masked_before_they_become_names_or_values(text):
    workbook = simple_xlsx(A=[line.split(",") for line in text.splitlines()])

    for data, name in ((text, "a.csv"), (workbook, "a.xlsx")):
        assert "Tr0ub4dor" in str(read(data, name))
        assert "Tr0ub4dor" not in str(read(data, name, masked=True))


@pytest.mark.parametrize("delimiter", ";,\t")
@pytest.mark.parametrize("memo", ["password: Tr0ub4dor", '"password: Tr0ub4dor"', '"password: Tr0ub,4dor"'])
def test_a_mask_takes_no_amount(memo, delimiter):
    text = f"Date;Memo;Amount\n2026-01-01;Rent;5.50\n2026-01-02;{memo};1.25\n2026-01-03;Tea;2.00\n"

    _, rows, notes = read(text.replace(";", delimiter), masked=True)

    assert [row[1] for row in rows] == ["Rent", "password: [secret]", "Tea"]
    assert (rows[1][2], notes) == (1.25, [])


def test_a_mask_takes_no_closing_quote_from_a_cell_that_goes_on():
    text = 'Site,Password\nBank,"q9Zx"tail7\nShop,"Tr0ub4dor"\n'

    rows = values(text, masked=True)

    assert rows == [("Bank", "[secret]"), ("Shop", "[secret]")]


def test_a_csv_too_large_to_mask_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("Café,Password\n" + "Bank,sunshine\n" * 50_000)
    os.truncate(path, 51 * 1024 * 1024)

    with path.open("rb") as file, pytest.raises(EverkeepError, match="limit for masking"):
        read_tables(file, "a.csv", Locale(), masked=True)


@needs_corpus
def test_real_bank_exports_give_their_labelled_rows_and_sums():
    wrong = {}
    for label in map(json.loads, (CORPUS / "tables/labels.jsonl").read_text().splitlines()):
        data = (CORPUS / "tables" / label["file"]).read_bytes()
        expected = [
            label["rows"],
            label.get("sum_as_written", label["sum"]),
            label["first_date"],
            label["last_date"],
        ]
        if (found := summary(label, data)) != expected:
            wrong[label["file"]] = found, expected
    assert wrong == {}


def summary(label, data):
    names, rows, _ = read(data, label["file"])
    amount, day = (label["amount_column"], label["date_column"]) if "recipe" in label else ("amount", "date")

    def cells(column):
        at = column - 1 if isinstance(column, int) else names.index(column)
        return [row[at] for row in rows if row[at] is not None]

    if isinstance(amount, dict):
        total = sum(cells(amount["credit"])) - sum(map(abs, cells(amount["debit"])))
    else:
        total = sum(cells(amount))
    return [len(rows), round(total, 2), min(cells(day)), max(cells(day))]


def test_a_cell_that_spans_rows_of_a_banks_web_page_moves_no_amount():
    page = """<table><tr><th>Date<th>Payee<th>Out<th>In
        <tr><td>2026-05-01<td rowspan=2>Shop<td><td>10.50<tr><td>2026-05-02<td>8.50<td></table>"""

    assert [row[2:] for row in values(page, "a.xls")] == [(None, 10.5), (8.5, None)]


def test_a_workbook_with_too_many_cells_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(workbooks, "_MAX_CELLS", 5)

    assert values(simple_xlsx(Data=[["a", "b"], [1, 2]]), "a.xlsx") == [(1, 2)]
    with pytest.raises(EverkeepError, match="more than 5 cells"):
        read(simple_xlsx(One=[["a", "b"], [1, 2]], Two=[["a", "b"]]), "a.xlsx")


def test_an_overlong_cell_is_refused_with_its_line():
    with pytest.raises(EverkeepError, match="line 2 has more than 1,000,000 characters"):
        read(f"a,b\n1,{'x' * 1_000_001}\n")


BOOKING = "<tr><td>2026-05-01</td><td>Shop</td><td>8.50</td></tr>"


@pytest.mark.parametrize(
    "row",
    [
        f"<font size=2>{BOOKING}",
        f"</table><div><table>{BOOKING}",
        f"<table>{BOOKING}",
        "<tr><td><div><b>2026-05-01<td><div><b>Shop<td><div><b>8.50",
        "<tr><form><td>2026-05-01</td><td>Shop</td><td>8.50</td></form></tr>",
        BOOKING.replace("Shop", "<table><tr><td>Shop</td></tr></table>"),
        BOOKING.replace("8.50", "<table><tr><td>8.50</td></tr></table>"),
        f"<tr><td>Menu</td><td><table>{BOOKING}</table></td></tr>",
    ],
)
def test_a_banks_web_page_loses_no_row_to_its_markup(row):
    page = f"<table><tr><th>Date<th>Payee<th>Amount</tr>{row * 300}</table>"

    assert values(page, "a.xls") == [("2026-05-01", "Shop", 8.5)] * 300


def test_a_table_of_records_beside_a_date_stays_a_table():
    page = f"<table><tr><td>2026-06-01<td><table><tr><th>Date<th>Payee<th>Amount{BOOKING * 2}</table></table>"

    assert values(page, "a.xls") == [("2026-05-01", "Shop", 8.5)] * 2


def test_the_paragraphs_in_a_cell_of_a_web_page_stay_apart():
    row = BOOKING.replace("Shop", "Shop<div>Main</div><p>Street</p>West<br>End")

    assert values(f"<table><tr><th>Date<th>Payee<th>Amount{row}</table>", "a.xls") == [
        ("2026-05-01", "Shop Main Street West End", 8.5)
    ]


def test_a_summary_on_a_banks_web_page_is_not_summed_with_its_bookings():
    summary = "<tr><th>Kind<th>Count<th>Sum<tr><td>Debits<td>3<td>25.50<tr><td>Fees<td>1<td>4.00"
    page = (
        f"<table><tr><th>Date<th>Payee<th>Amount</table><table>{BOOKING * 3}</table><table>{summary}</table>"
    )

    tables = read_tables(io.BytesIO(page.encode()), "a.xls", Locale.parse("en"))

    assert [[row[2] for row in table.rows()] for table in tables] == [[8.5] * 3, [25.5, 4]]
