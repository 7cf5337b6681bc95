"""Edits of files whose bytes are not all understood: broken UTF-8, and guessed code pages."""

import re
from collections import Counter, defaultdict, deque

from everkeep.errors import EverkeepError

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_BROKEN = re.compile("[\udc80-\udcff\ufffd]+")


def added_outside_ascii(old: str, new: str) -> list[str]:
    """Characters whose bytes an edit would have to write, and not merely keep."""
    before, after = _NOT_ASCII.findall(old), _NOT_ASCII.findall(new)
    more = Counter("".join(after)) - Counter("".join(before))
    return list(more) or [run[0] for run in sorted(set(after) - set(before)) if run not in old]


def with_broken_bytes(data: bytes, original: bytes) -> bytes:
    """Give each U+FFFD back the bytes that it stands for: by its line, or in changed lines by its turn."""
    if original.decode(errors="replace").encode() == original:
        return data
    stored: defaultdict[bytes, deque[bytes]] = defaultdict(deque)
    for line in original.splitlines(keepends=True):
        if "\ufffd" in (shown := line.decode(errors="replace")):
            stored[shown.encode()].append(line)
    lines = data.splitlines(keepends=True)
    changed = []
    for at, line in enumerate(lines):
        if stored.get(line):
            lines[at] = stored[line].popleft()
        elif "\ufffd".encode() in line:
            changed.append(at)
    gone = b"".join(line for same in stored.values() for line in same)
    if changed and (broken := deque(_BROKEN.findall(gone.decode(errors="surrogateescape")))):
        if len(broken) != sum(len(_BROKEN.findall(lines[at].decode())) for at in changed):
            raise EverkeepError("text.irreversible_encoding", encoding="utf-8")
        for at in changed:
            lines[at] = _BROKEN.sub(lambda _: broken.popleft(), lines[at].decode()).encode(
                errors="surrogateescape"
            )
    return b"".join(lines)
