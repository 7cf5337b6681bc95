"""The list numbers of a doc file, from its binary structures, which are named as in [MS-DOC]."""

import re
import struct
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from everkeep.documents.binary import uint
from everkeep.documents.list_numbers import BULLET
from everkeep.documents.office.oxide import word_key
from everkeep.documents.word.numbering import Level, Lists

_STYLE_SHEET, _PARAGRAPH_PAGES, _PIECES, _DEFINITIONS, _INSTANCES = 1, 13, 33, 73, 74
_DEPTH, _LIST = 0x260A, 0x460B
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_NUMBER_STYLES = {1: "I", 2: "i", 3: "A", 4: "a", 22: "01", 23: BULLET, 58: "а", 59: "А", 255: ""}
_PARAGRAPH_END = re.compile("[\r\x07\x0c]")
_FIELD_CODE = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]")


def paragraph_key(paragraph: str) -> str:
    """A key on which two readers agree, whatever they make of marks, fields and spaces."""
    return word_key(_FIELD_CODE.sub("", paragraph))


def list_numbers(stream: bytes, table: bytes) -> dict[str, deque[str]]:
    """For each paragraph's key, the label of each time that it occurs. That may be empty."""

    def structure(index: int) -> bytes:
        start, length = struct.unpack_from("<II", stream, 0x9A + 8 * index)
        return table[start:] if length and index == _DEFINITIONS else table[start : start + length]

    if not structure(_DEFINITIONS) or not structure(_INSTANCES):
        return {}
    instances = _instances(structure(_INSTANCES), _definitions(structure(_DEFINITIONS)))
    runs = list(_property_runs(stream, structure(_PARAGRAPH_PAGES), _styles(structure(_STYLE_SHEET))))
    ends = [end for end, _ in runs]
    lists = Lists()
    labels: dict[str, deque[str]] = {}
    for text, position in _paragraphs(stream, structure(_PIECES)):
        properties = runs[min(bisect_right(ends, position), len(runs) - 1)][1]
        number, label = properties.get(_LIST, 0), ""
        if 0 < number <= len(instances):
            label = lists.next_label(number, *instances[number - 1], properties.get(_DEPTH, 0))
        if key := paragraph_key(text):
            labels.setdefault(key, deque()).append(label)
    return labels


def _paragraphs(stream: bytes, clx: bytes) -> Iterator[tuple[str, int]]:
    """Each paragraph's text, and where in the stream its end mark lies."""
    at = 0
    while clx[at] == 1:
        at += 3 + uint(clx, at + 1)
    pieces = clx[at + 5 :]
    count, begun = (len(pieces) - 4) // 12, ""
    for index in range(count):
        length = uint(pieces, 4 * index + 4, 4) - uint(pieces, 4 * index, 4)
        start = uint(pieces, 4 * (count + 1) + 8 * index + 2, 4)
        width, start = (1, (start & 0x3FFFFFFF) // 2) if start & 0x40000000 else (2, start)
        codec = "cp1252" if width == 1 else "utf-16-le"
        *whole, rest = _PARAGRAPH_END.split(stream[start : start + length * width].decode(codec, "replace"))
        for text in whole:
            start += len(text.encode(codec, "replace")) + width
            yield begun + text, start - width
            begun = ""
        begun += rest


def _list_properties(grpprl: bytes) -> dict[int, int]:
    found, at = {}, 0
    while at + 2 < len(grpprl):
        code = uint(grpprl, at)
        # Only the definition of a table row states its length in two bytes.
        size = _OPERAND_SIZES[code >> 13] or 1 + uint(grpprl, at + 2, 2 if code == 0xD608 else 1)
        if code in (_DEPTH, _LIST):
            found[code] = uint(grpprl, at + 2, size)
        at += 2 + size
    return found


def _styles(stsh: bytes) -> dict[int, dict[int, int]]:
    own: dict[int, tuple[int, dict[int, int]]] = {}
    at = 2 + uint(stsh, 0)
    for index in range(uint(stsh, 2)):
        std = stsh[at + 2 : at + 2 + uint(stsh, at)]
        at += 2 + len(std)
        if uint(std, 2) & 0xF == 1:  # A paragraph style. Its properties follow its name.
            name = uint(stsh, 4)
            upx = name + 4 + 2 * uint(std, name)
            own[index] = uint(std, 2) >> 4, _list_properties(std[upx + 4 : upx + 2 + uint(std, upx)])

    def resolve(index: int, depth: int = 0) -> dict[int, int]:
        return resolve(own[index][0], depth + 1) | own[index][1] if index in own and depth < 20 else {}

    return {index: resolve(index) for index in own}


def _property_runs(
    stream: bytes, pages: bytes, styles: dict[int, dict[int, int]]
) -> Iterator[tuple[int, dict[int, int]]]:
    """Where each stretch of paragraphs ends in the stream, and its list and level."""
    for entry in range((len(pages) - 4) // 8 * 4 + 4, len(pages), 4):
        start = 512 * (uint(pages, entry, 4) & 0x3FFFFF)
        page = stream[start : start + 512]
        for index in range(page[511]):
            papx = b""
            if at := 2 * page[4 * (page[511] + 1) + 13 * index]:
                papx = (
                    page[at + 1 : at + 2 * page[at]] if page[at] else page[at + 2 : at + 2 + 2 * page[at + 1]]
                )
            yield (
                uint(page, 4 * index + 4, 4),
                styles.get(uint(papx, 0), {}) | _list_properties(papx[2:]),
            )


def _level(data: bytes, at: int) -> tuple[Level, int]:
    """An LVL, and where it ends."""
    text = at + 28 + data[at + 24] + data[at + 25]
    end = text + 2 + 2 * uint(data, text)
    pattern = (
        data[text + 2 : end].decode("utf-16-le", "replace").translate({n: f"%{n + 1}" for n in range(9)})
    )
    style = _NUMBER_STYLES.get(data[at + 4], "1")
    return Level(pattern, style, start=uint(data, at, 4), is_legal=bool(data[at + 5] & 4)), end


def _definitions(data: bytes) -> dict[int, dict[int, Level]]:
    found: dict[int, dict[int, Level]] = {}
    at = 2 + 28 * uint(data, 0)
    for lstf in range(2, at, 28):
        levels = found[uint(data, lstf, 4)] = {}
        for depth in range(1 if data[lstf + 26] & 1 else 9):
            levels[depth], at = _level(data, at)
    return found


def _instances(data: bytes, definitions: dict[int, dict[int, Level]]) -> list[tuple[int, dict[int, Level]]]:
    found = []
    at = 4 + 16 * uint(data, 0, 4)
    for lfo in range(4, at, 16):
        definition = uint(data, lfo, 4)
        levels = dict(definitions.get(definition, {}))
        at += 4
        for _ in range(data[lfo + 12]):
            start, flags = uint(data, at, 4), data[at + 4]
            depth, at = flags & 0xF, at + 8
            if flags & 0x20:
                levels[depth], at = _level(data, at)
                start = levels[depth].start
            if flags & 0x10 and depth in levels:
                levels[depth] = replace(levels[depth], start=start, restarts=True)
        found.append((definition, levels))
    return found
