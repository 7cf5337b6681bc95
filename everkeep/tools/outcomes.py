"""How every write reports what came of it."""

from collections.abc import Iterator

from everkeep.undo.feed import MOST_DIFFED_BYTES, diff_of
from everkeep.vault.plan import Plan


def with_outcome(plan: Plan, report: str, *, dry_run: bool) -> str:
    """The change's number goes on the first line, where no cut can reach it."""
    if dry_run:
        return f"Dry run: nothing was written. It would give:\n{report}"
    headline, newline, rest = report.partition("\n")
    return (
        f"{headline} · {'nothing changed' if plan.change is None else f'change {plan.change}'}{newline}{rest}"
    )


def planned_diffs(plan: Plan) -> Iterator[str]:
    for item in plan.staging.net():
        if item.content and max(item.content.size, item.old.size if item.old else 0) <= MOST_DIFFED_BYTES:
            yield diff_of(
                item.old.read() if item.old else b"", item.content.read(), plan.show(item.target.path)
            )
