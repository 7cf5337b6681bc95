"""The first search of long documents beside markitdown's conversion, cached reads, and the workers' memory.

EVERKEEP_BENCH_MARKITDOWN names the `markitdown` program, from an environment of its own that has
markitdown[pdf,docx,xlsx]. Further documents to time may be given as arguments.
"""

import datetime
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import docx
import openpyxl

from tests.bench import harness
from tests.documents.printed import LETTER, make_pdf

NEEDLE = "zeppelin"
WORDS = " ".join(LETTER).split()
_random = random.Random(1)


def sentence(length=14):
    return " ".join(_random.choices(WORDS, k=length))


def write_pdf(path):
    # markitdown refuses a PDF of over two million characters.
    pages = [[sentence() for _ in range(40)] for _ in range(299)]
    path.write_bytes(make_pdf([*pages, [NEEDLE]]))


def write_docx(path):
    document = docx.Document()
    last = document.add_paragraph(NEEDLE)
    for _ in range(30_000):
        last.insert_paragraph_before(sentence()).add_run(f" {sentence(4)}").bold = True
    document.save(path)


def write_xlsx(path):
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Data")
    for row in range(100_000):
        day = datetime.date(2020, 1, 1) + datetime.timedelta(days=row % 2000)
        amounts = (round(_random.uniform(0, 9999), 2) for _ in range(5))
        sheet.append([row, day, sentence(3), sentence(1), f"INV-{row}", *amounts])
    sheet.append([NEEDLE])
    workbook.save(path)


WRITERS = {"300-pages.pdf": write_pdf, "30000-paragraphs.docx": write_docx, "100000-rows.xlsx": write_xlsx}


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in listing.read_text().split():
                found += (child, *descendants(child))
    return found


def convert(program, path):
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen([program, path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"markitdown failed on {path}"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def measure(document, markitdown):
    """The document arrives in the vault of a running server that has not read any yet."""
    with harness.scratch_home() as home, harness.everkeep_stdio(home) as server:
        shutil.copy(document, home.root)
        start = time.perf_counter()
        while "scanned 1/1" not in (answer := server.call("grep_files", path=document.name, pattern=NEEDLE)):
            assert time.perf_counter() - start < 120, answer
        first = time.perf_counter() - start
        assert document.name not in WRITERS or "1 match" in answer, answer
        peak = max(harness.memory_mb(worker, "VmHWM") for worker in descendants(server.pid))
        cached = harness.median_ms(lambda: server.call("read_text_file", path=document.name, tail=50))
        theirs, their_peak = convert(markitdown, document)
        return (
            document.name,
            first,
            theirs,
            theirs / first,
            cached,
            peak,
            their_peak,
            len(descendants(server.pid)),
        )


def main():
    markitdown = harness.peer("EVERKEEP_BENCH_MARKITDOWN", "markitdown")
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            write(Path(folder, name))
        documents = [*(Path(folder, name) for name in WRITERS), *map(Path, sys.argv[1:])]
        heading = ("Document", "First search, s", "markitdown, s", "Times faster", "Cached read, ms")
        harness.print_table(
            (*heading, "Worker, MB", "markitdown, MB", "Workers left by then"),
            [measure(document, markitdown) for document in documents],
        )


if __name__ == "__main__":
    main()
