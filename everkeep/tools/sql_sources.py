"""What a `path` stands for in SQL: a database, a table file, a glob of them, or a folder."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

import apsw

from everkeep.documents.formats import HEAD_BYTES, suffix_of
from everkeep.documents.tables.formats import table_format
from everkeep.errors import EverkeepError
from everkeep.index.index import Index
from everkeep.index.queries.files_table import listed_files, listing_digest
from everkeep.index.snapshot import IndexSnapshot
from everkeep.messages.message import Message
from everkeep.search.filenames import PathFilter
from everkeep.search.globs import compile_globs
from everkeep.settings import Settings
from everkeep.sql.cache import TableCache
from everkeep.sql.files_table import write_files_table
from everkeep.sql.names import first_few
from everkeep.sql.service import DatabaseFile, SqlService
from everkeep.sql.sqlite_source import SIGNATURE
from everkeep.text.secrets.file_names import kind_of_file
from everkeep.vault.errors import NotFoundError
from everkeep.vault.files import Entry, OpenFile, StatSignature, may_change_unseen, stat_signature
from everkeep.vault.paths import VaultPath, escape_name
from everkeep.vault.vault import Vault
from everkeep.workers import JobTimeoutError, WorkerError, WorkerUnavailableError

# Less than a call's deadline, whose message would not name the cause.
_CONVERSION_S = 45
_MAX_FILES = 1000
_GLOB = re.compile(r"[*?\[{]")
# What macOS, Office and LibreOffice leave beside a file.
_LITTER = (".", "~$")
_MAX_DIGESTS = 2 * _MAX_FILES
_digests: dict[tuple[int, StatSignature], bytes] = {}


class SqlSources:
    """For one call. Everything is reached through the caller's vault, so its folder and privacy hold."""

    def __init__(self, vault: Vault, index: Index, service: SqlService, settings: Settings) -> None:
        self._vault, self._index, self._service, self._locale = vault, index, service, settings.locale
        self._cache = TableCache(vault.cache)
        self._deadline = time.monotonic() + _CONVERSION_S
        self._notes: list[Message] = []

    @contextmanager
    def open(self, text: str) -> Iterator[DatabaseFile]:
        vault, path = self._vault, self._vault.parse(text)
        if self._is_glob(path):
            convert = self._glob
        elif vault.stat(path).is_folder:
            convert = self._folder
        else:
            convert = self._table
            with vault.open(path) as file:
                if not _is_table(file):
                    real = vault.root.resolve().joinpath(*file.path.parts)
                    yield DatabaseFile(
                        file.fd, real, file.display_path, vault.cache, vault.actor.mask_secrets
                    )
                    return
        display_path = vault.display_path(path)
        with _naming(display_path):
            opened = (converted := convert(path)).open("rb")
        with opened:
            yield DatabaseFile(
                opened.fileno(), converted, display_path, vault.cache, is_converted=True, notes=self._notes
            )

    def _is_glob(self, path: VaultPath) -> bool:
        """A name such as "costs [old].csv" means itself, if it exists."""
        if _GLOB.search(str(path)):
            try:
                self._vault.stat(path)
            except NotFoundError:
                return True
        return False

    def _table(self, path: VaultPath, /) -> Path:
        with self._vault.open(path) as file:
            is_masked = self._vault.actor.mask_secrets

            def convert(target: str) -> None:
                arguments = target, file.path.name, self._locale, is_masked
                self._service.convert("convert", *arguments, fds=[file.fd], deadline=self._deadline)
                if stat_signature(os.fstat(file.fd)) != file.stamp:
                    raise EverkeepError("sql.keeps_changing")

            rules = _release(), self._locale, is_masked, kind_of_file(file.path.name)
            return self._cache.get((rules, suffix_of(file.path.name), _digest(file)), convert)

    def _glob(self, glob: VaultPath, /) -> Path:
        databases, skipped = {}, []
        for path in self._matches(glob):
            name = escape_name(str(path))
            with self._vault.open(path) as file:
                is_table = _is_table(file)
            if not is_table:
                skipped.append(name)
                continue
            try:
                databases[name] = str(self._table(path))
            except (JobTimeoutError, WorkerUnavailableError):
                raise
            except EverkeepError as err:
                self._notes.append(Message("sql.file_failed", file=name, reason=err.message))
        if not databases:
            raise EverkeepError.of(self._notes[0] if self._notes else Message("sql.no_match"))
        if skipped:
            self._notes.append(Message("sql.files_skipped", count=len(skipped), files=first_few(skipped)))
        return self._cache.get(
            databases,
            lambda target: self._service.convert("merge", target, databases, deadline=self._deadline),
        )

    def _matches(self, glob: VaultPath) -> list[VaultPath]:
        folder = glob.parent
        while self._is_glob(folder):
            folder = folder.parent
        rest = glob.parts[len(folder.parts) :]
        is_flat = len(rest) == 1 and "**" not in rest[0]
        entries = self._vault.list(folder) if is_flat else self._scan(folder)
        names = [str(e.path) for e in entries if e.is_file and not e.path.name.startswith(_LITTER)]
        with self._vault.resolve(folder) as resolved:
            chosen = PathFilter(resolved.path, compile_globs(["./" + "/".join(rest)]), ()).choose(
                sorted(names)
            )
        if len(chosen) > _MAX_FILES:
            raise EverkeepError("sql.too_many_files", limit=_MAX_FILES)
        return list(map(VaultPath.of, chosen))

    def _scan(self, folder: VaultPath) -> list[Entry]:
        """A scan takes a folder that is unreadable or unmounted for an empty one, which a sum must not."""
        entries = list(self._vault.scan(folder))
        parents = {entry.path.parent for entry in entries}
        for empty in (entry.path for entry in entries if entry.is_folder and entry.path not in parents):
            try:
                self._vault.sizes(empty)
            except EverkeepError as err:
                self._notes.append(
                    Message("sql.file_failed", file=escape_name(str(empty)), reason=err.message)
                )
        return entries

    def _folder(self, folder: VaultPath, /) -> Path:
        def ask(snapshot: IndexSnapshot) -> tuple[Path, str]:
            converted = self._cache.get(
                (_release(), time.tzname, listing_digest(snapshot)),
                lambda target: write_files_table(target, listed_files(snapshot)),
            )
            return converted, snapshot.coverage_warnings()

        converted, gaps = self._index.query(self._vault, folder, ask)
        if gaps:
            self._notes.append(Message("sql.not_covered", gaps=gaps))
        return converted


@cache
def _release() -> str:
    """Part of each cache key, since another release may read a file differently."""
    return version("everkeep")


@contextmanager
def _naming(display_path: str) -> Iterator[None]:
    try:
        yield
    except JobTimeoutError as err:
        reason = Message("sql.slow_conversion", seconds=_CONVERSION_S)
        raise EverkeepError("sql.failed", path=display_path, reason=reason) from err
    except (OSError, apsw.Error) as err:
        reason = Message("sql.cache_failed", detail=getattr(err, "strerror", None) or str(err))
        raise EverkeepError("sql.failed", path=display_path, reason=reason) from err
    except EverkeepError as err:
        if not (isinstance(err, WorkerError) or err.code.startswith("sql.")):
            raise
        raise EverkeepError("sql.failed", path=display_path, reason=err.message) from err


def _is_table(file: OpenFile) -> bool:
    head = file.head(HEAD_BYTES)
    return not head.startswith(SIGNATURE) and table_format(file.path.name, head) is not None


def _digest(file: OpenFile) -> bytes:
    """Hashing a large file takes longer than querying it, so the hash is kept while the file is untouched."""
    key, is_settled = (file.stat.st_dev, file.stamp), not may_change_unseen(file.stat, time.time())
    if digest := _digests.get(key):
        return digest
    digest = file.content().digest
    if is_settled:
        if len(_digests) >= _MAX_DIGESTS:
            _digests.clear()
        _digests[key] = digest
    return digest
