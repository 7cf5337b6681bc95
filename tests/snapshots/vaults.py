"""The files that the scenarios start from. Their dates all lie in 2020, so that later ones can be masked."""

import json
import sqlite3
from contextlib import closing
from functools import cache

from PIL import Image
from pptx import Presentation

from tests.documents import builders as make
from tests.documents import printed

BOILER = """\
---
title: Boiler
tags: [home, heating]
date: 2020-03-01
cost: 120
---
# Boiler

Serviced by [[Plumber]] every spring. See [the garden](garden.md#beds) and [[Nowhere]].

## Service

The pressure should be 1.5 bar.

### Parts

A valve and a pump.

## Costs

The valve cost 40 euros.
"""


def lived_in():
    return {
        "home/boiler.md": BOILER,
        "home/garden.md": "# Garden\n\n## Beds\n\nTomatoes by the [[boiler]] room. #home\n\n## Beds\nBeans\n",
        "home/map.canvas": json.dumps({"nodes": [{"id": "1", "type": "file", "file": "home/boiler.md"}]}),
        "people/Plumber.md": "---\ntags: [person]\n---\nMends the [boiler](../home/boiler.md).\n",
        "work/task.md": "---\nkind: task\nstate: open\npriority: 1\nproject: roof\n---\nOrder tiles.\n",
        "work/decision.md": "---\nkind: decision\nproject: roof\ndate: 2020-02-02\n---\nSlate, not tin.\n",
        "work/handoff.md": "---\nkind: handoff\nstate: open\n---\nThe quote is half read.\n",
        "wiki/.vault-policy": '{"overwrite": "rev", "trash": ".vault-trash"}',
        "wiki/page.md": "# Page\n\none\ntwo\ntwo\nthree\n",
        "wiki/sub/deep.md": "Deep.\n",
        "wiki/empty/": "",
        "wiki/.vault-trash/old__trash-20200102T030405Z.md": "Discarded.\n",
        "contracts/.vault-policy": '{"readonly": true}',
        "contracts/lease.md": "Notice is three months. Ask the [[Plumber]].\n",
        "diary/.vault-policy": '{"overwrite": "never"}',
        "diary/2020-01-05.md": "Снег весь день.\n",
        "broken/.vault-policy": "{not json",
        "broken/note.md": "Locked in.\n",
        "odd/bad-yaml.md": "---\ntitle: [unclosed\n---\nBody.\n",
        "odd/list-yaml.md": "---\n- a\n- b\n---\nBody.\n",
        "odd/windows.txt": "\ufeffone\r\ntwo\r\n",
        "odd/utf16.txt": "Grüße\n".encode("utf-16"),
        "odd/latin.txt": "Un café très chaud à Noël.\n".encode("cp1252"),
        "odd/empty.md": "",
        "odd/blob.bin": bytes(range(256)),
        "odd/long.txt": "".join(f"Entry {n} of the long log.\n" for n in range(1, 301)),
        "odd/wide.txt": "word " * 1000,
        ".obsidian/app.json": "{}",
    }


LINKS = {"odd/inside.md": "../wiki/page.md", "odd/outside.md": "../../beside.md", "odd/loop.md": "loop.md"}


@cache
def documents():
    deck = Presentation()
    for title in ("Welcome", "The rent rises in May"):
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    pdf = printed.make_pdf([["Lease of the flat"], ["The rent is 900.", "It is due monthly."], ["Signed"]])
    letter = make.simple_docx("Dear tenant,", "the rent is due.")
    locked = make.ole({"EncryptionInfo": b"x", "EncryptedPackage": b"x"})
    attachments = {"lease.pdf": pdf, "letter.docx": letter, "locked.docx": locked, "note.txt": b"Rent paid."}
    return {
        "lease.pdf": pdf,
        "letter.docx": letter,
        "budget.xlsx": make.simple_xlsx(Costs=[["Item", "Sum"], ["Rent", 900]], Income=[["Pay", 2000.5]]),
        "deck.pptx": make.saved(deck),
        "mail.eml": make.email("The flat", "Papers about the rent.", attachments),
        "book.epub": make.epub("<h1>One</h1><p>No rent.</p>", "<h1>Two</h1><p>The end.</p>"),
        "minutes.odt": make.odf("text", "<text:p>The rent was agreed.</text:p>"),
        "old.doc": make.doc([("Rent of old", None)]),
        "page.html": "<html><body><h1>Flat</h1>\n<p>Low rent.</p></body></html>",
        "memo.rtf": r"{\rtf1\ansi Rent memo.\par}",
        "bad/locked.pdf": printed.locked_pdf(),
        "bad/locked.docx": locked,
        "bad/cut.pdf": pdf[:60],
        "bad/cut.docx": letter[:900],
        "bad/empty.pdf": b"",
        "bad/photos.docx": make.zipped({"photo.jpg": b"x"}),
        "bad/ancient.xls": b"\x09\x04\x06\x00" + bytes(20),
        "bad/drm.epub": make.epub(
            "x", **{"META-INF/encryption.xml": '<e><CipherReference URI="book/c%200.xhtml"/></e>'}
        ),
    }


def media():
    icon = printed.saved(Image.new("RGB", (16, 16)), "PNG")
    return {
        "icon.png": icon,
        "cut.png": icon[:20],
        "wide.jpg": printed.saved(Image.new("RGB", (3200, 400)), "JPEG"),
        "song.mp3": b"ID3\0",
        "note.md": "A note.\n",
        **{name: documents()[name] for name in ("lease.pdf", "letter.docx", "bad/locked.pdf", "bad/cut.pdf")},
    }


def databases():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("""
            CREATE TABLE bills (id INTEGER PRIMARY KEY, payee TEXT, sum REAL, scan BLOB);
            CREATE INDEX by_payee ON bills (payee);
            CREATE VIEW large AS SELECT * FROM bills WHERE sum > 100;
            INSERT INTO bills VALUES (1, 'Gas', 80.5, NULL), (2, 'Rent', 900, x'00ff'), (3, 'Wärme', 7, NULL);
        """)
        data = database.serialize()
    return {"bills.db": data, "cut.db": data[:200], "empty.db": b"", "note.md": "No database.\n", "sub/": ""}
