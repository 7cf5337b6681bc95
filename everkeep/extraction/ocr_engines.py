"""The choice of OCR engine: PP-OCR where it is installed and can run, and otherwise Tesseract."""

import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from everkeep.extraction.cache import STAND_IN, RecognisedPage
from everkeep.extraction.heavy import HEAVY_MEMORY_MB, HeavyPool, spare_memory_mb
from everkeep.extraction.problem_file import ProblemFile
from everkeep.messages.message import Message
from everkeep.workers import JobRefusedError, WorkerError, WorkerUnavailableError

# Raise these when an engine would give another text. Scans are then read again.
_PPOCR, _TESSERACT = "ppocr-3", "tesseract-4"
_PPOCR_LANGUAGES = (
    *("afr", "cat", "ces", "chi_sim", "chi_tra", "dan", "deu", "eng", "est", "eus", "fin", "fra", "gle"),
    *("glg", "hrv", "hun", "ind", "isl", "ita", "jpn", "lat", "lav", "lit", "msa", "nld", "nor", "pol"),
    *("por", "ron", "slk", "slv", "spa", "sqi", "swa", "swe", "tur"),
)
"""Tesseract's names for the languages whose letters PP-OCR has."""
PAGE_TIMEOUT_S = 600
"""Generous, since a Raspberry Pi may have little time to spare for this."""
_JOB = "everkeep.extraction.worker:recognise"
_BLANK_PICTURE = b"P5 64 64 255\n" + b"\xff" * 64 * 64
_MAX_FAILURES = 3
_PAUSE_S = 3600


class OcrLanguages:
    """What the installed engines make of the setting `ocr_languages`."""

    def __init__(self, wanted: str) -> None:
        self._wanted = wanted.split("+")

    @cached_property
    def has_ppocr(self) -> bool:
        return all(map(find_spec, ("rapidocr", "onnxruntime")))

    @cached_property
    def _installed(self) -> list[str] | None:
        """Tesseract's languages. They are listed once, when the first scan turns up."""
        try:
            listing = subprocess.run(
                ["tesseract", "--list-langs"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=60,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return None
        return listing.stdout.decode(errors="replace").splitlines()[1:]

    @property
    def _needing_tesseract(self) -> list[str]:
        return [name for name in self._wanted if not (self.has_ppocr and name in _PPOCR_LANGUAGES)]

    @property
    def tesseract(self) -> str:
        """Those that are both wanted and installed. Empty if Tesseract cannot run."""
        return "+".join(name for name in self._wanted if name in (self._installed or ()))

    @property
    def beside_ppocr(self) -> str:
        """The same, if one of them has letters that PP-OCR lacks."""
        return (
            self.tesseract if any(name in (self._installed or ()) for name in self._needing_tesseract) else ""
        )

    @property
    def version(self) -> str:
        """Changes when scans should be read again. Unlike `cache_key`, it starts no program."""
        return f"{_PPOCR if self.has_ppocr else 'plain'},{_TESSERACT},{'+'.join(self._wanted)}"

    @property
    def cache_key(self) -> str:
        """What recognised pages are kept under. Empty if OCR cannot run."""
        if self.has_ppocr:
            return f"{_PPOCR} {self.beside_ppocr}"
        return self.tesseract and f"{_TESSERACT} {self.tesseract}"

    @property
    def stand_in_key(self) -> str:
        """The same for the pages that Tesseract reads only because PP-OCR cannot."""
        return f"{STAND_IN} {_TESSERACT} {self.tesseract}"

    @property
    def problem(self) -> Message | None:
        if not self._needing_tesseract:
            return None
        if self._installed is None:
            return Message("extraction.no_tesseract")
        if missing := [name for name in self._needing_tesseract if name not in self._installed]:
            installed = [name for name in self._installed if name != "osd"]
            return Message("extraction.no_language_data", missing=missing, installed=installed)
        return None


class OcrEngines:
    """Reads pictures in the heavy worker."""

    def __init__(self, cache: Path, languages: str, clock: Callable[[], float]) -> None:
        self.languages = OcrLanguages(languages)
        self._pools = {background: HeavyPool(cache, background=background) for background in (False, True)}
        self._cache = cache
        self._fallback = ProblemFile(cache / "ocr-fallback.json")
        self._clock = clock
        self._failures = 0
        self._paused_until = 0.0

    @property
    def fallback(self) -> Message | None:
        """Why PP-OCR, though installed, did not read the latest page."""
        return self._fallback.get() if self.languages.has_ppocr else None

    def check_turn(self, *, background: bool) -> None:
        """Raises WorkerBusyError while the heavy worker is someone else's."""
        self._pools[background].check_turn()

    def recognise(self, picture: bytes, tables: str, *, background: bool) -> tuple[RecognisedPage, str]:
        """Read a picture in PGM format, which may continue the `tables`. Also gives the key to keep it under.

        Raises:
            WorkerError: no engine could read it, or none could be run now.
        """
        languages = self.languages
        if languages.has_ppocr and (page := self._try_ppocr(picture, tables, background)):
            return page, languages.cache_key
        page = self._run("tesseract", picture, languages.tesseract, tables, background)
        return page, languages.stand_in_key if languages.has_ppocr else languages.cache_key

    def can_run_ppocr(self, *, background: bool) -> bool:
        """Found by trying it."""
        with suppress(WorkerError):
            self.check_turn(background=background)
            return self.languages.has_ppocr and self._try_ppocr(_BLANK_PICTURE, "", background) is not None
        return False

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def _try_ppocr(self, picture: bytes, tables: str, background: bool) -> RecognisedPage | None:
        """None if Tesseract has to stand in."""
        if self.languages.tesseract and self._is_ppocr_unfit(background):
            return None
        try:
            page = self._run("ppocr", picture, self.languages.beside_ppocr, tables, background)
        except (WorkerUnavailableError, JobRefusedError):
            raise
        except WorkerError as err:
            if not self.languages.tesseract:
                raise
            self._failures += 1
            if self._failures >= _MAX_FAILURES:
                self._paused_until = self._clock() + _PAUSE_S
            self._fallback.set(Message("extraction.ppocr_failed", reason=err.message))
            return None
        self._failures = 0
        self._fallback.clear()
        return page

    def _is_ppocr_unfit(self, background: bool) -> bool:
        # A worker that has the models already must not be turned away for the memory that they take.
        is_loaded = self._pools[background].has_worker and not self._fallback.get()
        if not is_loaded and spare_memory_mb() < HEAVY_MEMORY_MB:
            self._fallback.set(Message("extraction.ppocr_short_of_memory", megabytes=HEAVY_MEMORY_MB))
            return True
        return self._clock() < self._paused_until

    def _run(
        self, engine: str, picture: bytes, languages: str, tables: str, background: bool
    ) -> RecognisedPage:
        try:
            with tempfile.TemporaryFile(dir=self._cache) as file:
                file.write(picture)
                file.flush()
                run = self._pools[background].run
                text, so_far = run(
                    _JOB, engine, languages, tables, fds=[file.fileno()], timeout=PAGE_TIMEOUT_S
                )
                return RecognisedPage(text, tables=so_far)
        except OSError as err:
            raise WorkerUnavailableError(Message("workers.cannot_start", detail=err.strerror)) from err
