"""OCR queue, run a page at a time. It and each finished page are in the cache, so a restart loses nothing."""

import time
from collections.abc import Callable
from pathlib import Path

from everkeep.errors import EverkeepError
from everkeep.extraction.cache import RecognisedPage
from everkeep.extraction.errors import UnreadableError
from everkeep.extraction.ocr import Tesseract, with_recognised
from everkeep.extraction.runner import ExtractionRunner, has_changed
from everkeep.extraction.serialization import Extract
from everkeep.state.locks import BusyError, locked
from everkeep.text.document import DocumentText
from everkeep.vault.files import OpenFile
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.workers import WorkerUnavailableError

# Generous, since a Raspberry Pi may have little time to spare for this.
_PAGE_TIMEOUT_S = 600


class OcrQueue:
    def __init__(self, reader: VaultReader, runner: ExtractionRunner, lock: Path, languages: str) -> None:
        self.tesseract = Tesseract(languages)
        self.listeners: list[Callable[[VaultPath], None]] = []
        self._reader = reader
        self._runner = runner
        self._cache = runner.cache
        self._lock = lock

    def complete(self, extract: Extract) -> DocumentText:
        """The text with every page that has been recognised so far."""
        if not extract.text.image_pages:
            return extract.text
        return with_recognised(extract.text, self._cache.pages(extract.digest, self.tesseract.languages))

    def step(self, *, background: bool) -> bool:
        """Recognise one page. False if there is none, or if it cannot be done now."""
        if not (self._cache.awaiting_ocr(1) and self.tesseract.languages):
            return False
        try:
            with locked(self._lock, timeout=0):
                return any(self._advance(path, background=background) for path in self._cache.awaiting_ocr(1))
        except BusyError:
            time.sleep(0.5)  # Another process is at it. Take over if that one ends first.
            return True

    def _advance(self, path: VaultPath, *, background: bool) -> bool:
        try:
            with self._reader.open(path) as file:
                extract = self._runner.get(file, background=background)
                if file.path == path and (waiting := self.complete(extract).image_pages):
                    self._cache.set_awaits_ocr(path, awaits=True)
                    return self._recognise(file, extract, waiting[0], background=background)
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
        languages = self.tesseract.languages
        is_own_page = extract.text.locations[page - 1].page is not None
        job = ("recognise_page" if is_own_page else "recognise_part", file, file.path.name, page, languages)
        try:
            result = RecognisedPage(self._runner.run(*job, background=background, timeout=_PAGE_TIMEOUT_S))
        except UnreadableError as err:
            # The reason's advice is about whole documents; its cause is the plain fact.
            cause = err.__cause__
            result = RecognisedPage(failure=cause.message if isinstance(cause, EverkeepError) else err.reason)
        return has_changed(file) or self._cache.put_page(extract.digest, languages, page, result)
