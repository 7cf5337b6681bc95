import json
from base64 import b64encode
from datetime import datetime

import pytest

from everkeep.documents.dispatch import read_document
from everkeep.documents.exports.calendar import Moment, events_in
from everkeep.documents.exports.contacts import Day, contacts_in
from everkeep.documents.exports.content_lines import parse_components
from tests.documents.builders import lines, placed, simple_docx

CALENDAR = r"""BEGIN:VCALENDAR
X-WR-CALNAME:Family
BEGIN:VTIMEZONE
BEGIN:STANDARD
DTSTART:19701025T030000
END:STANDARD
END:VTIMEZONE
BEGIN:VEVENT
SUMMARY:Zahnarzt\, Dr. Müller
DTSTART;TZID="W. Europe Standard Time":20260305T090000
DTEND:20260305T090000Z
RRULE:FREQ=MONTHLY;COUNT=3
EXDATE;VALUE=DATE:20260405,20261345
BEGIN:VALARM
DESCRIPTION:Reminder
END:VALARM
ATTENDEE;CN="Lee: Ann";PARTSTAT=DECLINED:MAILTO:ann@example.com
DESCRIPTION:Bring the card.\nPark
 ing is at C:\\new.
END:VEVENT
BEGIN:VEVENT
SUMMARY:Holiday
STATUS:CANCELLED
DTSTART;VALUE=DATE:20260701
DTEND;VALUE=DATE:20260715
END:VEVENT
BEGIN:VTODO
SUMMARY:Tax return
DUE;VALUE=DATE:20260731
END:VTODO
END:VCALENDAR
"""
ANDROID = b"""BEGIN:VCARD
VERSION:2.1
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4D=65=69=65=72;=4A=C3=
=BC=72=67=65=6E;;;
X-ANDROID-CUSTOM:vnd.android.cursor.item/nickname;Jay;1;;;;;;;;;;;;;
X-ANDROID-CUSTOM:vnd.android.cursor.item/contact_event;2001-06-09;1;;;;;;;;;;;;;
TEL;CELL;PREF:+49 170 555
ADR;HOME;CHARSET=windows-1251;QUOTED-PRINTABLE:;;=CC=E8=F0=E0 5;;;;
PHOTO;ENCODING=BASE64;JPEG:/9j/4AAQ
 SkZJRg==

NOTE:Has the
 spare key
BDAY:--03-05
END:VCARD
"""
APPLE = rb"""BEGIN:VCARD
VERSION:3.0
N:Lee;Ann;;;
FN:Annie
ORG:Mill\; Sons;Sales
item1.TEL;type=pref:555
item1.X-ABLabel:_$!<Mother>!$_
EMAIL;type=INTERNET;type=WORK:ann@example.com
BDAY;X-APPLE-OMIT-YEAR=1604:1604-12-24
END:VCARD
"""


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\r\n", "utf-8"), ("\n", "utf-8-sig"), ("\r\n", "utf-16")]
)
def test_a_calendar_reads_as_its_app_shows_it(line_end, encoding):
    assert lines(CALENDAR.replace("\n", line_end).encode(encoding), "a.ics") == [
        "Calendar: Family",
        "Event: Zahnarzt, Dr. Müller",
        "When: 2026-03-05 09:00 W. Europe Standard Time to 2026-03-05 09:00 UTC",
        "Repeats: monthly, count=3",
        "Except on: 2026-04-05, 20261345",
        "Attendee: Lee: Ann ann@example.com (declined)",
        "Description: Bring the card.",
        r"Parking is at C:\new.",
        "Event: Holiday",
        "Status: cancelled",
        "When: 2026-07-01 to 2026-07-14",
        "To-do: Tax return",
        "Due: 2026-07-31",
    ]


def test_times_and_birthdays_are_typed():
    event, *_ = events_in(parse_components(CALENDAR.encode()))
    (contact,) = contacts_in(parse_components(APPLE))

    assert event.end == Moment(datetime.fromisoformat("2026-03-05T09:00"), "UTC")
    assert contact.details[-1].value == Day(None, 12, 24)


def test_a_line_may_be_folded_within_a_character():
    assert "Event: Zahnarzt, Dr. Müller" in lines(CALENDAR.encode().replace(b"\xc3", b"\xc3\r\n "), "a.ics")


def test_a_line_break_that_was_not_escaped_loses_no_text():
    calendar = CALENDAR.replace("SUMMARY:Holiday", "SUMMARY:Holiday\nPhone: 555").encode()

    assert "Phone: 555" in lines(calendar, "a.ics")


def test_a_calendar_that_is_cut_off_keeps_its_start_and_says_so():
    document = read_document(CALENDAR.partition("STATUS")[0].encode(), "a.ics")

    assert document.text.endswith("Event: Holiday")
    assert str(*document.omissions) == "The end of the document is missing."


@pytest.mark.parametrize("soft_break", [b"=\n", b"= \n"])
def test_contacts_from_android_and_apple(soft_break):
    cards = ANDROID.replace(b"=C3=\n", b"=C3" + soft_break) + APPLE

    assert lines(cards.replace(b"\n", b"\r\n"), "a.vcf") == [
        "Contact: Jürgen Meier",
        "Nickname: Jay",
        "Anniversary: 2001-06-09",
        "Phone (cell): +49 170 555",
        "Address (home): Мира 5",
        "Note: Has the spare key",
        "Birthday: --03-05 (no year)",
        "Contact: Annie",
        "Full name: Ann Lee",
        "Organization: Mill; Sons, Sales",
        "Phone (Mother): 555",
        "Email (work): ann@example.com",
        "Birthday: --12-24 (no year)",
    ]


@pytest.mark.parametrize("indent", [None, 2])
def test_json_reads_as_its_values(indent):
    note = {"title": 'Küche "neu"', "text": "eggs\nmarmalade", "labels": [{"name": "Дом"}, "b"], "sum": 1.5}

    assert lines(json.dumps(note, indent=indent).encode(), "a.json") == [
        'title: Küche "neu"',
        "text: eggs",
        "marmalade",
        "labels:",
        "name: Дом",
        "b",
        "sum: 1.5",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (b'{"a": 1.10}\n{"a": 2}\n', ["a: 1.10", "a: 2"]),
        (b'// Lights\n{"path": "C:\\dir", "cut": "off', ["// Lights", "path: C:\\dir", "cut: off"]),
        (rb'{"sender": "J\u00c3\u00bcrgen"}', ["sender: Jürgen"]),
    ],
)
def test_json_that_is_not_quite_json_loses_no_word(source, expected):
    assert lines(source, "a.json") == expected


def test_an_evernote_export_has_a_location_for_each_note_and_survives_a_damaged_one():
    export = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE en-export SYSTEM "evernote-export3.dtd"><en-export>
<note><title>Broken</titel></note>
<note><title>Flat &amp; lease</title><created>20260305T091500Z</created><tag>home</tag><tag>law</tag>
<content><![CDATA[<?xml version="1.0"?><!DOCTYPE en-note SYSTEM "enml2.dtd"><en-note>
<div><en-todo checked="true"/>Sign</div><div><en-todo checked="false"/>Pay&nbsp;rent</div>
<ul><li style="--en-checked:true;"><div>Move</div></li></ul>
<en-crypt hint="x">QUJD</en-crypt></en-note>]]></content>
<resource><data encoding="base64">\n{b64encode(simple_docx("Rent")).decode()}\n</data>
<resource-attributes><file-name>a.docx</file-name></resource-attributes></resource></note></en-export>""".encode()

    assert lines(export, "a.enex") == [
        "Title: Flat & lease",
        "Created: 2026-03-05 09:15 UTC",
        "Tags: home, law",
        "☒ Sign",
        "☐ Pay rent",
        "• ☒ Move",
        "Rent",
    ]
    assert placed(export, "a.enex")[-1][0] == "note Flat & lease, attachment a.docx"
    damaged, locked = map(str, read_document(export, "a.enex").omissions)
    assert damaged.startswith("Note 1 is damaged")
    assert locked == "In note Flat & lease: A passage is password-protected."
