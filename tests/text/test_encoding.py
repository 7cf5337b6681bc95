import codecs
import random
from contextlib import suppress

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


def test_a_character_that_the_encoding_lacks_is_named():
    with pytest.raises(EverkeepError, match=r"cp1252.*U\+1F44D"):
        decode("Die Küche".encode("cp1252")).encode("Die Küche 👍")


def test_half_a_surrogate_pair_is_refused():
    with pytest.raises(EverkeepError, match="surrogate"):
        encode("\ud83d")


def test_a_file_cut_inside_a_character_reads_but_is_not_edited():
    decoded = decode("Küche, Tür und Öl für 5 €".encode()[:-1])

    assert decoded.text.startswith("Küche, Tür")
    with pytest.raises(EverkeepError, match="an edit would alter them"):
        decoded.encode(decoded.text)


@given(st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_BE, b"Some words "]), st.binary(max_size=60))
def test_any_bytes_come_back_the_same_or_are_refused(start, rest):
    try:
        decoded = decode(start + rest)
        again = decoded.encode(decoded.text)
    except EverkeepError:
        return
    assert again == start + rest


def test_a_code_page_that_is_only_guessed_gets_no_character_that_depends_on_it():
    short, long = (decode(text.encode("cp1251")) for text in ("Привет", "Договор аренды квартиры на год"))

    assert short.encode("Привет, мир °") == "Привет, мир °".encode("cp1251")
    assert long.encode("5 €") == "5 €".encode("cp1251")
    with pytest.raises(EverkeepError, match="too short to tell"):
        short.encode("5 €")


@pytest.mark.parametrize("text", ["Réunion à 10h", "naïve", "850 €", "½ cup", "Müller", "à faire", "§ 5"])
def test_an_edit_of_a_short_western_note_is_saved_rightly_or_refused(text):
    decoded = decode(text.encode("cp1252"))

    for character in "äéèøæš€°":
        with suppress(EverkeepError):
            assert decoded.encode(decoded.text + character) == (text + character).encode("cp1252")
