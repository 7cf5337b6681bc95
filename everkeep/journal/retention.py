"""Journal retention: expiry and garbage collection."""

from datetime import datetime

import apsw

from everkeep.journal.blobs import delete_unused_chunks
from everkeep.journal.queries import expired_to, last_before
from everkeep.journal.reservations import release, reserve
from everkeep.journal.space import used_bytes
from everkeep.journal.thinning import thin_out


def expire(db: apsw.Connection, older_than: datetime, max_bytes: int) -> bool:
    """Let old changes go, and thin out the others until they fit. Tells whether anything may have gone."""
    # What came before an old change is old too, whatever date a wrong clock gave it.
    last, time = last_before(db, older_than)
    reserve(db)
    if has_expired := last > expired_to(db):
        db.execute(
            "UPDATE facts SET expired_to = ?, expired_time = max(?, ifnull(expired_time, 0))", (last, time)
        )
    if used_bytes(db) > max_bytes:
        make_room(db, max_bytes)
        return True
    if has_expired:
        collect(db)
    return has_expired


def is_over_size(db: apsw.Connection, max_bytes: int) -> bool:
    """Where thinning could free little, as after the limit was lowered, only growth is worth another try."""
    reached: int = db.execute("SELECT thinned_to_bytes FROM facts").get
    return used_bytes(db) > max(max_bytes, reached + max_bytes // 20)


def make_room(db: apsw.Connection, max_bytes: int) -> None:
    collect(db)
    thin_out(db, max_bytes)
    db.execute("UPDATE facts SET thinned_to_bytes = ?", (used_bytes(db),))


def collect(db: apsw.Connection) -> None:
    """Delete the steps and versions that nothing can ask for any more."""
    reserve(db)
    expired = expired_to(db)
    needless = db.execute("SELECT min(?1, ifnull(min(change), ?1)) FROM checkpoints", (expired,)).get
    db.execute("DELETE FROM steps WHERE change <= ?; DELETE FROM changes WHERE number <= ?", (needless,) * 2)
    db.execute("DELETE FROM requests WHERE change <= ?", (expired,))
    release(db)
    for table in ("versions", "thinned"):
        db.execute(
            f"""DELETE FROM {table} WHERE digest IN (
                SELECT digest FROM {table} EXCEPT SELECT digest FROM last_seen EXCEPT SELECT digest FROM pins
                EXCEPT SELECT before FROM steps WHERE change > ?1
                EXCEPT SELECT after FROM steps WHERE change > ?1
            )""",
            (expired,),
        )
    delete_unused_chunks(db)
    db.execute("UPDATE facts SET thinned_to_bytes = 0, used_then = 0")


def shrink(db: apsw.Connection) -> bool:
    """Give freed pages back, and empty the write-ahead log, which still has them. False if that must wait."""
    db.execute("PRAGMA incremental_vacuum").fetchall()
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]
