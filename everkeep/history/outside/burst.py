"""A burst: the differences that are not recorded yet, and when they may be taken as complete."""

import time

from everkeep.history.outside.scanned_file import Difference

QUIET_S = 0.5
"""For each file of a burst, up to `GRACE_S`: the larger it is, the likelier that more is to come."""
GRACE_S = 10
"""Editors and sync jobs delete a file and then make it again, or bring a move's second half later."""
_COPYING_S = 60
"""For so long, a new file that keeps changing counts as still being copied."""
_MAX_AGE_S = 600


class Burst:
    def __init__(self) -> None:
        self.differences: dict[str, Difference] = {}
        self.inodes: dict[str, str] = {}
        """Where each inode was first met. A note that was saved by a rename is not under its recorded one."""
        self.is_half_done = False
        """A file is gone or was copied, so the other half of a save or a move may follow."""
        self._started = self._grown = 0.0

    def add(self, difference: Difference) -> None:
        now, earlier = time.monotonic(), self.differences.get(difference.path)
        if not self.differences:
            self._started = now
        is_news = earlier is None or (earlier.new is None) != (difference.new is None)
        if is_news or (difference.old is None and now - self._started < _COPYING_S):
            self._grown, self.is_half_done = now, False
        self.differences[difference.path] = difference
        if difference.old and difference.new:
            self.meet(difference.path, difference.new.seen.inode)

    def meet(self, path: str, inode: str | None) -> None:
        if inode:
            self.inodes.setdefault(inode, path)

    def discard(self, path: str) -> None:
        if self.differences.pop(path, None):
            self.is_half_done = False

    def clear(self) -> None:
        self.inodes = {inode: path for inode, path in self.inodes.items() if path not in self.differences}
        self.differences, self.is_half_done = {}, False

    def seconds_left(self) -> float:
        quiet = GRACE_S if self.is_half_done else min(QUIET_S * len(self.differences), GRACE_S)
        return max(min(self._grown + quiet, self._started + _MAX_AGE_S) - time.monotonic(), 0)
