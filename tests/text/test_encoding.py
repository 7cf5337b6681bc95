import codecs
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from everkeep.errors import EverkeepError
from everkeep.text.encoding import NotTextError, decode, encode


@pytest.mark.parametrize(
    ("text", "encoding", "bom"),
    [
        ("", "utf-8", b""),
        ("", "utf-8", codecs.BOM_UTF8),
        ("Küche\n", "utf-8", b""),
        ("ok 👍\n", "utf-8", b""),
        ("°C ±2 µm ½", "utf-8", b""),
        ("Küche\r\n", "utf-8", codecs.BOM_UTF8),
        ("Die Küche wird gestrichen.\r\n", "latin-1", b""),
        ("Rent: 850 € a month\n", "cp1252", b""),
        ("it’s “fine”\n", "cp1252", b""),
        ("Договор аренды\n", "cp1251", b""),
        ("Договор аренды\n", "cp866", b""),
        ("Zażółć gęślą jaźń\n", "cp1250", b""),
        ("契約は三月までです。\n", "cp932", b""),
        ("契約は三月までです。\n", "iso2022_jp", b""),
        ("Küche 👍\r\n", "utf-16-le", codecs.BOM_UTF16_LE),
        ("Küche 👍\r\n", "utf-16-be", codecs.BOM_UTF16_BE),
        ("Küche\n", "utf-32-le", codecs.BOM_UTF32_LE),
        ("Küche\n", "utf-32-be", codecs.BOM_UTF32_BE),
        ("no byte order mark here\n", "utf-16-le", b""),
        ("\x1b[31mERROR\x1b[0m pump\n" * 9, "utf-8", b""),
        ("\x1b[1mOK\x1b(B\x1b[m pump\n" * 9, "utf-8", b""),
        ("call +49-30 ~{x~} +AGE-\n", "utf-8", b""),
    ],
)
def test_a_note_reads_rightly_and_an_edit_keeps_its_spelling(text, encoding, bom):
    decoded = decode(bom + text.encode(encoding))

    assert decoded.text == text
    assert decoded.encode(text + "more") == bom + (text + "more").encode(encoding)


@pytest.mark.parametrize("data", [b"", b"plain\n", b"a\fb\n", b'Use <meta charset="windows-1252">\n'])
def test_an_ascii_file_takes_any_character_as_utf8(data):
    assert decode(data).encode("ü 👍") == "ü 👍".encode()


def test_an_umlaut_far_into_a_long_file_counts():
    text = "plain words\n" * 50_000 + "Küche"
    assert decode(text.encode()).text == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n" + bytes(40), random.Random(1).randbytes(4000)])
def test_binary_data_is_not_text(data):
    with pytest.raises(NotTextError):
        decode(data)


def test_half_a_surrogate_pair_is_refused():
    with pytest.raises(EverkeepError, match="surrogate"):
        encode("\ud83d")


STRAY = "Küche, Tür und Öl\n".encode() + b"it\x92s paid\nfor 5 \xe2\x82"


def test_utf8_with_broken_bytes_loses_only_those():
    decoded = decode(STRAY)

    assert (decoded.text, decoded.is_guess) == ("Küche, Tür und Öl\nit\ufffds paid\nfor 5 \ufffd", False)


@pytest.mark.parametrize(
    ("old", "new"), [("Küche", "хлеб"), ("paid", "fällig"), ("\n", "\n\n"), ("for", "at\nabout")]
)
def test_an_edit_keeps_broken_bytes(old, new):
    decoded = decode(STRAY)

    assert decoded.encode(decoded.text.replace(old, new)) == STRAY.replace(old.encode(), new.encode())


def test_a_broken_byte_can_be_mended_while_another_stays():
    decoded = decode(STRAY)

    assert decoded.encode(decoded.text.replace("it\ufffds", "it's")) == STRAY.replace(b"\x92", b"'")
    with pytest.raises(EverkeepError, match="an edit would alter them"):
        decoded.encode("Which of the two is this: \ufffd")


@pytest.mark.parametrize(
    ("row", "encoding"),
    [
        ("01/03/2026,SHOP,£1.50", "cp1252"),
        ("01.03.2026;OPŁATA ZA PRĄD, ŁÓDŹ;150 zł", "cp1250"),
        ("05.03.2026;ООО РОМАШКА;1200\r\n07.03.2026;АПТЕКА;310", "cp1251"),
        ("ค่าเช่าบ้านเดือนมีนาคม,1200", "cp874"),
    ],
)
def test_a_bank_statement_reads_in_its_code_page(row, encoding):
    decoded = decode(f"{row}\r\n".encode(encoding) * 20)

    assert (decoded.text, decoded.encoding, decoded.is_guess) == (f"{row}\r\n" * 20, encoding, True)


@given(st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_BE, b"Some words "]), st.binary(max_size=60))
def test_any_bytes_come_back_the_same_or_are_refused(start, rest):
    try:
        decoded = decode(start + rest)
        again = decoded.encode(decoded.text)
    except EverkeepError:
        return
    assert again == start + rest


@pytest.mark.parametrize("edited", ["Договор аренды 5 €", "Договор аренды год", "Договор да", "Договор 👍"])
def test_nothing_outside_ascii_is_written_on_a_guess(edited):
    decoded = decode("Договор аренды".encode("cp1251"))

    assert decoded.encode("2026: аренды") == "2026: аренды".encode("cp1251")
    with pytest.raises(EverkeepError, match="cp1251 is only a guess"):
        decoded.encode(edited)
