"""grep_files and search_files: pattern search in files and in their names."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice, tee

from voluptuous import Optional, Required

from everkeep.index.index import Index
from everkeep.index.snapshot import IndexSnapshot
from everkeep.search.filenames import find_names, find_unsearched
from everkeep.search.globs import split_globs
from everkeep.search.grep import FileHits, Grep, GrepQuery, GrepStats
from everkeep.search.grep_reader import SearchedText
from everkeep.settings import Settings
from everkeep.text import utf8
from everkeep.text.patterns.folding import compose_pattern
from everkeep.text.patterns.matcher import Matcher
from everkeep.text.patterns.scanning import NO_MATCH, FoundLine, line_at, with_context
from everkeep.tools.arguments import FLAG, TEXT, integer, list_of
from everkeep.tools.definition import tool
from everkeep.tools.output.paging import lines_that_fit, size_in_words
from everkeep.vault.errors import NotAFolderError
from everkeep.vault.vault import Vault

_FOOTER_BYTES = 450
_LINE_END_BYTES = utf8.size("\n")
_NARROW = "Narrow the pattern, path or include."


@tool(
    "Search for a pattern",
    "Find the lines that match a regular expression, in a folder or file, PDF and Office documents included. "
    "For a question or a topic, use search_vault.",
    {
        Required("path"): TEXT,
        Required("pattern"): TEXT,
        "ignore_case": FLAG,
        "include": TEXT.about("globs, such as *.md,*.pdf"),
        "exclude": TEXT,
        "context": integer().about("lines around each match"),
        Optional("max_results", default=50): integer(1, 1000),
        Optional("max_line_length", default=200): integer(1),
        Optional("documents", default=True): FLAG,
    },
)
def grep_files(
    vault: Vault,
    index: Index,
    settings: Settings,
    *,
    path: str,
    pattern: str,
    max_results: int,
    max_line_length: int,
    documents: bool,
    ignore_case: bool = False,
    include: str = "",
    exclude: str = "",
    context: int = 0,
) -> str:
    started = time.monotonic()
    folder = vault.parse(path)
    query = GrepQuery(
        matcher=Matcher(compose_pattern(pattern), ignore_case=ignore_case),
        include=[_anchored(glob, vault.display_path(folder)) for glob in split_globs(include)],
        exclude=[_anchored(glob, vault.display_path(folder)) for glob in split_globs(exclude)],
        documents=documents,
        max_results=max_results,
    )

    def answer(snapshot: IndexSnapshot) -> str:
        grep = Grep(index, vault, snapshot, query)
        page = _ResultPage(settings.answer_bytes - _FOOTER_BYTES, context, max_line_length)
        all_fit = all(page.add(vault.display_path(hits.path), hits) for hits in grep.hits())
        stats = grep.stats()
        footer = [
            f"— {page.matches} match(es) in {page.files} file(s)",
            f"scanned {stats.scanned}/{stats.total} files, {size_in_words(stats.size)}, "
            f"{(time.monotonic() - started) * 1000:.0f} ms",
            stats.gaps,
        ]
        ending = [" · ".join(filter(None, footer)), *_truncation_warning(stats, query, all_fit=all_fit)]
        return "\n".join(page.lines or [_no_matches(query, stats)]) + "\n\n" + "\n".join(ending)

    return index.query(vault, folder, answer, wait=0)


@tool(
    "Find files by name",
    "Find files and folders by name, in any letter case: part of a name, or a glob such as *.pdf or **/a*.",
    {
        Required("path"): TEXT,
        Required("pattern"): TEXT,
        "excludePatterns": list_of(TEXT),
        "unsearched": FLAG.about("Only files whose text searches miss, and why"),
    },
)
def search_files(
    vault: Vault,
    index: Index,
    settings: Settings,
    *,
    path: str,
    pattern: str,
    exclude_patterns: Sequence[str] = (),
    unsearched: bool = False,
) -> str:
    start = vault.parse(path)
    wanted, *unwanted = (_anchored(glob, vault.display_path(start)) for glob in (pattern, *exclude_patterns))

    def names(snapshot: IndexSnapshot) -> Iterator[str]:
        if not unsearched:
            return map(vault.display_path, find_names(snapshot, wanted, unwanted))
        return (
            f"{vault.display_path(file)} · {why}" for file, why in find_unsearched(snapshot, wanted, unwanted)
        )

    def answer(snapshot: IndexSnapshot) -> str:
        if not vault.stat(snapshot.folder).is_folder:
            raise NotAFolderError(vault.display_path(snapshot.folder))
        found, ahead = tee(names(snapshot))
        lines = lines_that_fit(found, settings.answer_bytes)
        if next(islice(ahead, len(lines), None), None):
            lines.append("⚠ TRUNCATED: more names match. Narrow the pattern or the path.")
        lines = lines or ["No matches found. Hidden folders, node_modules and trashes were not searched."]
        for folder in snapshot.unavailable:
            lines.append(f"⚠ Not searched: {vault.display_path(folder)} is unavailable.")
        return "\n".join(lines)

    # Names are known at once, but what can be read of a file only once it is indexed.
    return index.query(vault, start, answer) if unsearched else index.query(vault, start, answer, wait=0)


class _ResultPage:
    """The matches that fit one answer."""

    def __init__(self, max_bytes: int, context: int, width: int) -> None:
        self.lines: list[str] = []
        self.matches = self.files = 0
        self._bytes_left = max_bytes
        self._context = context
        self._width = width
        self._line_bytes = max_bytes // 2

    def add(self, display_path: str, hits: FileHits) -> bool:
        """Whether all of a file's matches fit."""
        (data, rev, _, source), last = hits.text, hits.lines[-1]
        kind = source.format.label if source.format else f"rev {rev}"
        if source.guessed_encoding:
            kind += f" · {source.guessed_encoding} guessed"
        total = last.number + data.count(b"\n", last.start, len(data) - 1)
        pending = "\n" if self.lines else ""
        pending += f"{display_path} · {kind} · {total} lines\n"
        matches_before = self.matches
        for shown, is_match in self._lines_of(hits):
            line, pending = pending + shown, ""
            self._bytes_left -= utf8.size(line) + _LINE_END_BYTES
            if self._bytes_left < 0:
                break
            self.lines.append(line)
            self.matches += is_match
        self.files += self.matches > matches_before
        return self._bytes_left >= 0

    def _lines_of(self, hits: FileHits) -> Iterator[tuple[str, bool]]:
        bytes_per_char = 1 if hits.text.data.isascii() else 3
        width = min(self._width, self._line_bytes // bytes_per_char)
        # More context than an answer can hold would crowd out the match itself.
        before = min(self._context, self._bytes_left // (2 * width * bytes_per_char + 50))
        shown = (
            with_context(hits.text.data, hits.lines, before, self._context) if self._context else hits.lines
        )
        last = 0
        for hit in shown:
            if self._context and last and hit.number > last + 1:
                yield "  --", False
            last = hit.number
            yield _line(hits.text, hit, width), hit.column != NO_MATCH


def _line(text: SearchedText, hit: FoundLine, width: int) -> str:
    line = line_at(text.data, hit.start).removesuffix("\r")
    if len(line) > width:
        start = max(0, min(hit.column - width // 4, len(line) - width))
        end = start + width
        opening, closing = "…" if start else "", "…" if end < len(line) else ""
        line = opening + line[start:end] + closing
    label = f"L{hit.number}" if text.source.format else str(hit.number)
    if text.source.locations and (location := text.source.location_of(hit.number)):
        label += f" ({location.citation})"
        line += " [OCR]" if location.ocr else ""
    return f"  {label}{'-' if hit.column == NO_MATCH else ':'} {line}"


def _anchored(glob: str, folder: str) -> str:
    """Answers print absolute paths, so globs come back that way."""
    return glob.removeprefix(folder) if glob.startswith(f"{folder}/") else glob


def _no_matches(query: GrepQuery, stats: GrepStats) -> str:
    pattern = query.matcher.pattern
    if not stats.total and (query.include or query.exclude):
        return "No matches: include and exclude leave no file. They take globs, such as *.md or wiki/**."
    if any(escape in pattern for escape in (r"\|", r"\<", r"\>")):
        return r"No matches. Here \| \< and \> are plain characters: write | for either, and \b for an edge."
    if "\n" in pattern or r"\n" in pattern:
        return "No matches. A pattern is tried on each line by itself, so it cannot span lines."
    return "No matches. Hidden folders, node_modules and trashes are searched only when given as the path."


def _truncation_warning(stats: GrepStats, query: GrepQuery, *, all_fit: bool) -> list[str]:
    if not all_fit:
        return [f"⚠ TRUNCATED: no more fits one answer. {_NARROW}"]
    if stats.has_more:
        return [f"⚠ TRUNCATED at max_results={query.max_results}: more lines match. {_NARROW}"]
    if stats.ran_out_of_time:
        return [f"⚠ TRUNCATED: stopped after {query.seconds:g} s, before the last file. {_NARROW}"]
    return []
