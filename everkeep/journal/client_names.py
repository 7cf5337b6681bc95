"""The journal knows clients by name, so a name that is used again must first leave its former bearer."""

import itertools

import apsw

_TABLES = ("changes", "checkpoints", "first_touches", "pins", "shares")
_NAMES = "SELECT client FROM changes UNION SELECT client FROM checkpoints"


def retire_name(db: apsw.Connection, name: str) -> None:
    """What was done under it gets a name that no client can have."""
    known = {client for (client,) in db.execute(_NAMES)}
    for old in sorted(client for client in known if client.casefold() == name.casefold()):
        names = (f"{old} [former {number}]" for number in itertools.count(2))
        new = next(each for each in itertools.chain([f"{old} [former]"], names) if each not in known)
        for table in _TABLES:
            db.execute(f"UPDATE OR REPLACE {table} SET client = ? WHERE client = ?", (new, old))
        db.execute("DELETE FROM requests WHERE client = ?", (old,))
