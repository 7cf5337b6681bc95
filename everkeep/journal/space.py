"""What the history takes, and how much of its limit is left for copies of current files."""

import apsw

from everkeep.journal.chunks import ChunkSet


def used_bytes(db: apsw.Connection) -> int:
    size: int = (db.pragma("page_count") - db.pragma("freelist_count")) * db.pragma("page_size")
    return size


def room_for_copies(db: apsw.Connection, max_bytes: int, *, of_notes: bool) -> int:
    """How many more stored bytes the copies of current files may take. Ask again when they are spent.

    Notes may fill half of the limit. Documents stop sooner, so that there is room for the notes to come.
    """
    budget = max_bytes // 2 if of_notes else max_bytes * 2 // 5
    if (used := used_bytes(db)) < budget // 2:
        return budget - used
    copies = ChunkSet(db)
    roots = db.execute("SELECT root FROM last_seen CROSS JOIN versions USING (digest)")
    return max(0, budget - sum(copies.add_tree(root) for (root,) in roots))
