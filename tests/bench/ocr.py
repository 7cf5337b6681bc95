"""How many scanned papers have both their date and their total readable, and what a page costs.

    python -m tests.bench.ocr FOLDER [OCR_LANGUAGES]

FOLDER holds the papers and `labels.jsonl`, with a line such as this for each:

    {"file": "a.pdf", "kind": "scan", "date": "2021-08-13", "total": 7.69}

Papers whose kind begins with "scan" are read as Everkeep reads them with default settings. A value
counts if it stands in the text, whole, in one of its usual spellings.
"""

import json
import re
import resource
import shutil
import sys
import tempfile
import time
from contextlib import closing
from datetime import date
from pathlib import Path

from everkeep.extraction.extractor import Extractor
from everkeep.settings import Settings
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader


def has_date(text, iso):
    when = date.fromisoformat(iso)
    day, year = f"0?{when.day}", f"(?:{when.year // 100})?{when:%y}"
    month = rf"(?:0?{when.month}|{when:%b}[a-z]*)"
    orders = ((day, month, year), (month, day, year), (year, month, day))
    parted = ("[-./, 年月]{1,2}".join(order) for order in orders)
    # With nothing between them, only two digits each or a month's name tell the parts apart.
    named = (day, rf"{when:%b}[a-z]*", year), (rf"{when:%b}[a-z]*", f"{when:%d}", year)
    closed = f"{when:%d%m}{year}", f"{when:%m%d}{year}", f"{year}{when:%m%d}"
    spellings = "|".join((*parted, *map("[-./, ]{0,2}".join, named), *closed))
    # A time may follow with no space.
    return bool(re.search(rf"(?<!\d)(?:{spellings})(?:(?!\d)|\d\d:)", text, re.IGNORECASE))


def has_total(text, total):
    whole, cents = f"{total:,.2f}".split(".")
    number = whole.replace(",", "[,.' ]?")
    return bool(re.search(rf"(?<!\d)(?<!\d[.,]){number}[.,] ?{cents}(?!\d)", text))


def read_all(folder, names, settings):
    """Each paper's text."""
    with tempfile.TemporaryDirectory() as temporary:
        vault = Path(temporary, "vault")
        vault.mkdir()
        paths = [VaultPath.of(Path(shutil.copy(folder / name, vault)).name) for name in names]
        extractor = Extractor(VaultReader(vault), Path(temporary, "cache"), settings, automatic=False)
        with closing(extractor):
            for path in paths:
                extractor.lookup(path)
            extractor.finish()
            if problem := extractor.ocr_problem:
                print(problem)
            return [extractor.lookup(path, deadline=time.monotonic() + 60) for path in paths]


def main(folder, languages="eng"):
    labels = map(json.loads, Path(folder, "labels.jsonl").read_text().splitlines())
    scans = [label for label in labels if label["kind"].startswith("scan")]
    texts = read_all(Path(folder), [scan["file"] for scan in scans], Settings(ocr_languages=languages))
    readable = 0
    for scan, text in zip(scans, texts, strict=True):
        found = {"date": has_date(text.text, scan["date"]), "total": has_total(text.text, scan["total"])}
        readable += all(found.values())
        for value in (value for value, is_found in found.items() if not is_found):
            print(f"{scan['file']}: no {value} {scan[value]}")
    pages = sum(len(text.locations) for text in texts)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"Date and total readable: {readable} of {len(scans)} ({readable / len(scans):.0%})")
    print(f"CPU: {(usage.ru_utime + usage.ru_stime) / pages:.2f} s a page, over {pages} pages")
    print(f"Largest worker: {usage.ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
