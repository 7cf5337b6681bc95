"""Lines as editors number them: only a line feed ends one."""

from collections.abc import Iterable, Iterator


def split_lines(text: str) -> list[str]:
    """The lines with their ends. Unlike str.splitlines, form feeds and the like end none."""
    *ended, last = text.split("\n")
    lines = [line + "\n" for line in ended]
    return [*lines, last] if last else lines


def count_lines(text: str) -> int:
    ended = text.count("\n")
    return ended + 1 if text and not text.endswith("\n") else ended


def line_end_of(text: str) -> str:
    """The line end that most of the text uses; a line feed if it has none."""
    return "\r\n" if "\r" in text and 2 * text.count("\r\n") > text.count("\n") else "\n"


def with_line_ends(text: str, line_end: str) -> str:
    return text.replace("\r\n", "\n").replace("\n", line_end)


def without_line_end(line: str) -> str:
    return line[:-2] if line.endswith("\r\n") else line.removesuffix("\n")


def start_of_line(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def end_of_line(text: str, offset: int) -> int:
    """Where the next line starts, or the end of the text."""
    return text.find("\n", offset) + 1 or len(text)


def line_numbers(text: str, offsets: Iterable[int]) -> Iterator[int]:
    """The line, from 1, of each of the ascending offsets, in one pass over the text."""
    line, counted = 1, 0
    for offset in offsets:
        line += text.count("\n", counted, offset)
        counted = offset
        yield line
