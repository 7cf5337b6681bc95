"""Idempotency keys: a client's request is done once, however often it is sent."""

import hashlib
import json

from everkeep.journal.journal import Journal
from everkeep.vault.paths import VaultPath
from everkeep.vault.write.plan import Plan


def claim_request(plan: Plan, journal: Journal, path: VaultPath, request_id: str) -> str | None:
    """Have the plan's change remember the request. For a repeat, tells instead what has answered it."""
    key = hashlib.sha256(json.dumps([str(path), request_id]).encode()).hexdigest()[:24]
    if key in plan.requests:
        return "an earlier operation"
    if number := journal.answered(plan.actor.name, key):
        return f"change {number}"
    plan.requests.append(key)
    return None
