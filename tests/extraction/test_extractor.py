import os
import queue
import shutil
import sys
import time
import zlib
from contextlib import ExitStack, closing
from dataclasses import replace

import apsw
import pytest

from everkeep.extraction.cache import TextCache
from everkeep.extraction.errors import UnreadableError
from everkeep.extraction.extractor import Extractor
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from tests.documents.builders import email, zipped
from tests.documents.printed import LETTER, landscape, locked_pdf, make_pdf, needs_tesseract, saved, sheet
from tests.support import create_tree, read_tree, text_of

A = VaultPath.of("a.pdf")


@pytest.fixture
def start(root, settings, tmp_path):
    """Makes extractors on one cache, as several processes or runs would."""
    with ExitStack() as opened:

        def start(automatic=False, clock=time.time, **changes):
            made = Extractor(
                VaultReader(root),
                tmp_path / "cache",
                replace(settings, **changes),
                automatic=automatic,
                clock=clock,
            )
            return opened.enter_context(closing(made))

        yield start


def read(extractor, path=A):
    return extractor.lookup(path, deadline=time.monotonic() + 100)


def test_a_document_is_pending_then_shared_then_renewed(start, root):
    before = create_tree(root, {"a.pdf": make_pdf([["first"]])})
    extractor = start()

    assert extractor.lookup(A) is None
    extractor.finish()
    assert start().lookup(A).text == "first"
    assert read_tree(root) == before

    written = (root / "a.pdf").stat()
    create_tree(root, {"a.pdf": make_pdf([["other"]])})
    os.utime(root / "a.pdf", ns=(written.st_atime_ns, written.st_mtime_ns))
    assert read(extractor).text == "other"


def test_work_goes_on_after_a_search_has_stopped_waiting(start, root):
    create_tree(root, {"a.pdf": make_pdf([["first"]])})
    extractor = start()

    assert extractor.lookup(A, deadline=time.monotonic() + 0.005) is None
    extractor.finish()

    assert start().lookup(A).text == "first"


def test_a_failure_is_remembered_until_the_file_is_complete(start, root):
    whole = make_pdf([["first"]])
    create_tree(root, {"a.pdf": whole[:80], "b.pdf": locked_pdf()})
    extractor = start(clock=lambda: time.time() + 60)

    for name in ("a.pdf", "b.pdf"):
        with pytest.raises(UnreadableError):
            read(extractor, VaultPath.of(name))
    with pytest.raises(UnreadableError, match="damaged"):
        start().lookup(A)
    create_tree(root, {"a.pdf": whole})

    assert read(extractor).text == "first"
    with pytest.raises(UnreadableError, match="password-protected"):
        extractor.lookup(VaultPath.of("b.pdf"))


@pytest.mark.parametrize("limit", [{"extract_timeout_s": 0.001}, {"max_doc_bytes": 10}])
def test_a_limit_is_named_and_raising_it_helps(start, root, limit):
    create_tree(root, {"a.pdf": make_pdf([["first"]])})

    with pytest.raises(UnreadableError, match=next(iter(limit))):
        read(start(**limit))

    assert read(start()).text == "first"


def test_text_past_the_limit_is_declared(start, root):
    create_tree(root, {"a.pdf": make_pdf([["first"], ["second"]])})

    text = read(start(max_text_bytes=8))

    assert (text.text, len(text.locations)) == ("first\n", 1)
    assert "after line 1 of 2 is left out" in str(text.omissions[0])


def test_a_text_with_an_omission_of_another_release_is_extracted_again(start, root, tmp_path):
    create_tree(root, {"a.pdf": make_pdf([["first"], ["second"]])})
    text = read(start(max_text_bytes=8))
    with closing(apsw.Connection(str(tmp_path / "cache/documents-1.sqlite"))) as connection:
        packed = connection.execute("SELECT packed FROM texts").get.replace(b".truncated", b".retired")
        connection.execute("UPDATE texts SET packed = ?, checksum = ?", (packed, zlib.crc32(packed)))

    assert b".retired" in packed
    assert read(start(max_text_bytes=8)) == text


def test_a_worker_process_shares_the_cache_by_its_config(start, root):
    create_tree(root, {"a.pdf": make_pdf([["first"]])})
    extractor = start()
    read(extractor)

    with closing(Extractor.from_worker_config(extractor.worker_config)) as other:
        assert other.lookup(A).text == "first"


def test_a_deleted_file_leaves_the_cache(start, root, tmp_path):
    create_tree(root, {"a.pdf": make_pdf([["salary"]])})
    read(start())
    (root / "a.pdf").unlink()

    start().finish()

    with closing(TextCache(tmp_path / "cache", 10**6)) as cache:
        assert cache.paths() == []


def test_a_holiday_photo_is_not_waited_for_and_gets_no_ocr(start, root):
    create_tree(root, {"a.jpg": saved(landscape(), "JPEG")})
    extractor = start()

    assert read(extractor, VaultPath.of("a.jpg")) is None
    extractor.finish()

    assert read(extractor, VaultPath.of("a.jpg")).text == ""
    assert extractor.awaiting_ocr() == set()


def test_without_any_engine_scans_stay_listed(start, root, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    monkeypatch.setenv("PATH", str(root))
    create_tree(root, {"a.pdf": make_pdf([sheet()])})
    extractor = start()

    assert read(extractor).image_pages == (1,)
    extractor.finish()

    assert extractor.awaiting_ocr() == {A}
    assert "not installed" in str(extractor.ocr_problem)


@needs_tesseract
def test_ocr_resumes_after_a_restart_and_survives_a_move(start, root):
    create_tree(root, {"a.pdf": make_pdf([["cover"], sheet(LETTER[:2]), ["end"]])})
    assert read(start()).image_pages == (2,)
    restarted, finished = start(automatic=True, ocr_languages="eng+klingon"), queue.Queue()
    restarted.subscribe(finished.put)

    restarted.resume()

    assert finished.get(timeout=170) == A
    text = restarted.lookup(A)
    assert text.text.split("\n") == ["cover", *LETTER[:2], "end"]
    assert [(location.line, location.ocr) for location in text.locations] == [
        (1, False),
        (2, True),
        (4, False),
    ]
    assert "klingon" in str(restarted.ocr_problem)

    shutil.move(root / "a.pdf", root / "b.pdf")
    start().finish()
    assert read(start(), VaultPath.of("b.pdf")) == text


def test_a_page_that_tesseract_fails_on_is_named_and_not_tried_for_ever(start, root, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    program = "#!/bin/sh\n[ $1 = --list-langs ] && echo : && echo eng && exit\necho broken >&2; exit 1"
    create_tree(tmp_path, {"bin/tesseract": program})
    (tmp_path / "bin/tesseract").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    create_tree(root, {"a.pdf": make_pdf([sheet()])})
    extractor = start()
    read(extractor)

    extractor.finish()

    assert tuple(map(str, read(extractor).omissions)) == (
        "OCR failed on page 1, which is only a picture. Tesseract failed: broken",
    )
    assert extractor.awaiting_ocr() == set()


@needs_tesseract
async def test_a_photo_of_a_letter_reads_as_ocr(services, assistant, root):
    create_tree(root, {"a.png": saved(sheet(LETTER[:2]), "PNG")})

    assert "OCR is pending" in await assistant.call("read_text_file", path="a.png")
    progress = []
    services.extractor.finish(lambda done, total: progress.append(total - done))

    answer = await assistant.call("read_text_file", path="a.png")
    assert f"1| {LETTER[0]}" in answer
    assert "read by OCR" in answer
    assert progress[-1] == 0


@needs_tesseract
async def test_scans_attached_to_a_mail_are_found_and_cited(services, assistant, root):
    attached = {"a.pdf": make_pdf([["cover"], sheet(LETTER[:2])]), "b.jpg": saved(landscape(), "JPEG")}
    create_tree(root, {"a.eml": email("Hi", "See", {**attached, "c.txt": b"last"})})

    before = await assistant.call("read_text_file", path="a.eml", extract=True)
    services.extractor.finish()
    after = await assistant.call("read_text_file", path="a.eml", extract=True)

    assert "not read yet: attachment a.pdf, p.2; attachment b.jpg. OCR is pending" in before
    assert after.split("\n")[3:] == [
        "3| See",
        "--- attachment: a.pdf, page 1 ---",
        "4| cover",
        "--- attachment: a.pdf, page 2 ---",
        f"5| {LETTER[0]}",
        f"6| {LETTER[1]}",
        "--- attachment: c.txt ---",
        "7| last",
        "These were read by OCR, which can misread letters and digits: attachment a.pdf, p.2.",
        "OCR found no writing in: attachment b.jpg.",
    ]
    found = await assistant.call("grep_files", path="a.eml", pattern="boiler")
    assert f"L5 (attachment a.pdf, p.2): {LETTER[0]} [OCR]" in found


async def test_the_answer_counts_every_part_that_was_not_read(assistant, root):
    (root / "a.zip").write_bytes(zipped({f"{number}.bin": bytes(64) for number in range(100)}))

    answer = text_of(await assistant.result("read_text_file", path="a.zip"))

    assert answer.count("was not read") == 8
    assert answer.endswith("92 more parts were not read.")
