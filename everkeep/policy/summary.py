"""A policy's one-line summary, for listings and the command line."""

from everkeep.policy.marker import Mode
from everkeep.policy.names import MARKER
from everkeep.policy.rules import Parts, Policy


def policy_line(policy: Policy, folder: Parts, root: str) -> str:
    return f"{policy_headline(policy)} — {_detail(policy, folder, root)}"


def policy_headline(policy: Policy) -> str:
    """The rules alone. It names no path."""
    if policy.marker_in is None:
        return "Policy: none"
    if policy.damage:
        return "⚠ Policy: BROKEN MARKER"
    rules = ["private"] if policy.private else []
    rules.append("read-only" if policy.mode is Mode.READONLY else f"overwrite={policy.mode}")
    if policy.trash:
        purge = f"auto-purge after {policy.purge_days} d" if policy.purge_days else "no auto-purge"
        rules += [f"trash={policy.trash}", purge]
    else:
        rules.append("no trash")
    return f"Policy: {', '.join(rules)}"


def _detail(policy: Policy, folder: Parts, root: str) -> str:
    if policy.marker_in is None:
        return "files may be changed without a rev, and there is no trash"
    marker = "/".join((root.rstrip("/"), *policy.marker_in, MARKER))
    if policy.damage:
        effect = "It is private, and writing is locked" if policy.private else "Writing is locked"
        return f"{marker}: {policy.damage}. {effect} until it is repaired"
    return f"own marker ({marker})" if policy.marker_in == folder else f"inherited from {marker}"
