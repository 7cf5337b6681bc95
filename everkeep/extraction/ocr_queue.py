"""OCR queue, run a page at a time. It and each finished page are in the cache, so a restart loses nothing."""

import time
from collections.abc import Callable
from pathlib import Path

from everkeep.errors import EverkeepError
from everkeep.extraction.cache import RecognisedPage
from everkeep.extraction.errors import UnreadableError
from everkeep.extraction.ocr_engines import PAGE_TIMEOUT_S, OcrEngines
from everkeep.extraction.ocr_merge import with_recognised
from everkeep.extraction.runner import ExtractionRunner, has_changed
from everkeep.extraction.serialization import Extract
from everkeep.state.locks import BusyError, locked
from everkeep.text.document import DocumentText
from everkeep.vault.files import OpenFile
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.workers import WorkerBusyError, WorkerError, WorkerUnavailableError

_BUSY_WAIT_S = 0.5


class OcrQueue:
    def __init__(
        self, reader: VaultReader, runner: ExtractionRunner, lock: Path, engines: OcrEngines
    ) -> None:
        self.listeners: list[Callable[[VaultPath], None]] = []
        self._reader = reader
        self._runner = runner
        self._cache = runner.cache
        self._lock = lock
        self._engines = engines

    def complete(self, extract: Extract) -> DocumentText:
        """The text with every page that has been recognised so far, if only by an earlier engine."""
        if not extract.text.image_pages:
            return extract.text
        done = self._cache.pages(extract.digest, self._engines.languages.cache_key)
        done = self._cache.pages(extract.digest, self._engines.languages.stand_in_key) | done
        pages = dict(done)
        for number, text in self._cache.latest_texts(extract.digest).items():
            page = done.get(number)
            if number in extract.text.image_pages and (page is None or page.failure):
                pages[number] = RecognisedPage(text, page.failure if page else None)
        return with_recognised(extract, pages, done)

    def retry_stand_ins(self, *, background: bool) -> None:
        """Queue the pages that Tesseract took from PP-OCR, if that can run now."""
        if self._cache.has_stand_ins() and self._engines.can_run_ppocr(background=background):
            self._cache.queue_stand_ins()

    def step(self, *, background: bool) -> bool:
        """Recognise one page. False if there is none, or if it cannot be done now."""
        if not (self._cache.awaiting_ocr(1) and self._engines.languages.cache_key):
            return False
        try:
            with locked(self._lock, timeout=0):
                self._engines.check_turn(background=background)
                return any(self._advance(path, background=background) for path in self._cache.awaiting_ocr(1))
        except (BusyError, WorkerBusyError):
            time.sleep(_BUSY_WAIT_S)  # Another process or worker is at it. Take over if that one ends first.
            return True

    def _advance(self, path: VaultPath, *, background: bool) -> bool:
        try:
            with self._reader.open(path) as file:
                extract = self._runner.get(file, background=background)
                if file.path == path and (waiting := self.complete(extract).image_pages):
                    self._cache.set_awaits_ocr(path, awaits=True)
                    return self._recognise(file, extract, waiting[0], background=background)
        except WorkerBusyError:
            raise
        except WorkerUnavailableError:
            return False
        except EverkeepError:
            if any(map(path.is_within, self._reader.unavailable())):
                return False
        self._cache.set_awaits_ocr(path, awaits=False)
        for listener in self.listeners:
            listener(path)
        return self._cache.awaiting_ocr(1) != [path]

    def _recognise(self, file: OpenFile, extract: Extract, page: int, *, background: bool) -> bool:
        location = extract.text.locations[page - 1]
        job = ("prepare_part" if location.page is None else "prepare_page", file, file.path.name, page)
        # An attachment does not continue the tables of the one before it.
        is_first = location.levels[-1].number <= 1
        tables = "" if is_first else self._cache.tables_before(extract.digest, page)
        result, engine = RecognisedPage(), self._engines.languages.cache_key
        try:
            if picture := self._runner.run(*job, background=background, timeout=PAGE_TIMEOUT_S):
                result, engine = self._engines.recognise(picture, tables, background=background)
        except UnreadableError as err:
            # The reason's advice is about whole documents; its cause is the plain fact.
            cause = err.__cause__
            result = RecognisedPage(failure=cause.message if isinstance(cause, EverkeepError) else err.reason)
        except WorkerUnavailableError:
            raise
        except WorkerError as err:
            result = RecognisedPage(failure=err.message)
        return has_changed(file) or self._cache.put_page(extract.digest, engine, page, result)
