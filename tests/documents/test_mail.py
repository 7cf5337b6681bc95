import struct
from email.message import EmailMessage
from email.message import Message as MimePart

import pytest
from compressed_rtf import compress

from everkeep.documents.dispatch import read_document
from tests.documents.builders import email, lines, ole, placed, simple_docx, simple_xlsx, zipped


@pytest.mark.parametrize(
    "subject",
    [
        b"=?utf-8?q?Gr=C3=BC=C3=9Fe_aus_K=C3=B6ln?=",
        b"=?utf-8?b?R3LD?=\r\n =?UTF-8?B?vMOfZQ?= aus =?iso-8859-1?q?K=F6ln?=",
        "Grüße\r\n aus Köln".encode(),
        "Grüße aus Köln".encode("cp1252"),
    ],
)
def test_a_subject_reads_alike_in_every_spelling(subject):
    assert lines(b"Subject: " + subject + b"\r\n\r\nHi", "a.eml") == ["Subject: Grüße aus Köln", "Hi"]


@pytest.mark.parametrize(
    ("header", "body"),
    [
        (b"charset=iso-8859-1", "Die Miete beträgt 850 €".encode("cp1252")),
        (b"charset=iso-8859-1", "Die Miete beträgt 850 €".encode()),
        (b"charset=us-ascii", "Die Miete beträgt 850 €".encode()),
        (b"charset=unknown-8bit", "Die Miete beträgt 850 €".encode()),
        (b"charset=utf-8; format=flowed", "Die Miete \r\nbeträgt 850 €".encode()),
    ],
)
def test_a_body_reads_alike_in_every_spelling(header, body):
    assert lines(b"Content-Type: text/plain; " + header + b"\r\n\r\n" + body, "a.eml") == [
        "Die Miete beträgt 850 €"
    ]


def test_two_versions_of_a_body_are_read_once_and_lose_nothing():
    message = EmailMessage()
    message["Date"] = "Tue, 2 Jan 2024 10:00:00 +0100"
    message.set_content("Your order\nhas shipped <https://shop.example/1>\nTracking 4711")
    message.add_alternative("<p>Your order has <a>shipped</a>", subtype="html")

    found = lines(message.as_bytes(), "a.eml")

    assert found == ["Date: 2024-01-02 10:00:00+01:00", "Your order has shipped", "Tracking 4711"]


def test_attachments_are_read_within_attachments():
    inner = email("Offer", "Below", {"costs.xlsx": simple_xlsx(A=[["Gas"]], B=[["Oil"]])})
    data = email("Fwd", "See", {"offer.eml": inner, "all.zip": zipped({"lease.docx": simple_docx("Rent")})})

    assert placed(data, "a.eml") == [
        (None, "Subject: Fwd"),
        (None, "Attachments: offer.eml, all.zip"),
        (None, "See"),
        ("attachment offer.eml", "Subject: Offer"),
        ("attachment offer.eml", "Attachments: costs.xlsx"),
        ("attachment offer.eml", "Below"),
        ("attachment offer.eml, attachment costs.xlsx, sheet A", "[1] Gas"),
        ("attachment offer.eml, attachment costs.xlsx, sheet B", "[1] Oil"),
        ("attachment all.zip, attachment lease.docx", "Rent"),
    ]


def test_unreadable_attachments_are_named_and_the_rest_is_read():
    attachments = {
        "locked.docx": ole({"EncryptedPackage": b"x"}),
        "cut.docx": simple_docx("x")[:900],
        "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(99),
        "note.txt": "Привет".encode("utf-16"),
    }

    document = read_document(email("Hi", "See", attachments), "a.eml")

    assert document.text.endswith("See\nПривет")
    assert tuple(map(str, document.omissions)) == (
        "The attachment locked.docx is password-protected.",
        "The attachment cut.docx is damaged or incomplete (the end of the file is missing).",
        "The attachment photo.png is a picture or another file without text, and was not read.",
    )


def test_an_attachment_that_fills_the_memory_costs_nothing_else(monkeypatch):
    data, get_payload = email("Hi", "See", {"film.mp4": bytes(99), "a.txt": b"Rent"}), MimePart.get_payload

    def within_memory(part, **options):
        if part.get_filename() == "film.mp4":
            raise MemoryError
        return get_payload(part, **options)

    monkeypatch.setattr(MimePart, "get_payload", within_memory)
    document = read_document(data, "a.eml")

    assert document.text.endswith("See\nRent")
    assert tuple(map(str, document.omissions)) == (
        "The attachment film.mp4 is too large to read (it needs more memory than a reader may use).",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_long_attached_text_is_read_whole(encoding):
    text = "Miete\n" * 5000 + "Grüße für März"

    assert lines(email("Hi", "See", {"a.txt": text.encode(encoding)}), "a.eml")[3:] == text.split("\n")


def test_attachments_stop_at_a_depth_and_say_so():
    data = b"Subject: bottom\n\n"
    for _ in range(12):
        data = b"Subject: fwd\nContent-Type: message/rfc822\n\n" + data

    document = read_document(data, "a.eml")

    assert "bottom" not in document.text
    assert "nested more than 8 deep" in str(document.omissions[0])


def test_a_message_that_breaks_off_says_so():
    data = email("Hi", "See", {"a.txt": b"words " * 100})

    assert "ends too early" in str(read_document(data[:-200], "a.eml").omissions[0])


def test_a_mailbox_has_a_place_for_each_message():
    data = b"From a\nSubject: One\n\n>From here\n\nFrom there on\n\nFrom b\r\nSubject: Two\r\n\r\nBye\r\n"

    assert placed(data, "a.mbox") == [
        ("message 1", "Subject: One"),
        ("message 1", "From here"),
        ("message 1", "From there on"),
        ("message 2", "Subject: Two"),
        ("message 2", "Bye"),
    ]


def test_an_outlook_message_has_its_code_page_rtf_body_and_attachments():
    first, second = "__attach_version1.0_#00000000", "__attach_version1.0_#00000001"
    inner = f"{second}/__substg1.0_3701000D"
    data = ole(
        {
            "__properties_version1.0": bytes(32) + struct.pack("<IIQ", 0x3FF10003, 0, 1049),
            "__substg1.0_001A001E": b"IPM.Note",
            "__substg1.0_0037001E": "Счёт".encode("cp1251"),
            "__substg1.0_10090102": compress(rb"{\rtf1 Only in RTF}"),
            f"{first}/__substg1.0_3707001E": b"lease.docx",
            f"{first}/__substg1.0_37010102": simple_docx("Rent"),
            f"{inner}/__properties_version1.0": bytes(24),
            f"{inner}/__substg1.0_001A001E": b"IPM.Note",
            f"{inner}/__substg1.0_1000001E": "Да".encode("cp1251"),
        }
    )

    assert placed(data, "a.msg") == [
        (None, "Subject: Счёт"),
        (None, "Attachments: lease.docx, message"),
        (None, "Only in RTF"),
        ("attachment lease.docx", "Rent"),
        ("attachment message", "Да"),
    ]
