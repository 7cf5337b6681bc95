"""How a big file is known that another program has changed, and that is not read."""

import hashlib
import os

STAT_DIGEST_BYTES = 16


def stat_digest(found: os.stat_result) -> bytes:
    """Stands in for the digest of a big file."""
    return hashlib.sha256(f"{found.st_size} {found.st_mtime_ns}".encode()).digest()[:STAT_DIGEST_BYTES]
