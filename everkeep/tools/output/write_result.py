"""How every write reports what came of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from everkeep.history.view import MAX_DIFFED_BYTES, diff_of
from everkeep.vault.write.plan import Plan


@dataclass(frozen=True, slots=True)
class WriteResult:
    """What a writing tool did. The toolbox words it, once the change has its number."""

    summary: str
    rev: str | None = None
    """Of the file that the summary names last."""
    extent: str | None = None
    """How much was written, such as "12 lines"."""
    detail: Sequence[str] = ()
    warnings: Sequence[str] = ()

    @property
    def headline(self) -> str:
        return " · ".join(filter(None, (self.summary, self.rev and f"rev {self.rev}", self.extent)))

    @property
    def warning_lines(self) -> list[str]:
        return [f"⚠ {warning}" for warning in self.warnings]

    def text(self, change: int | None, *, dry_run: bool = False) -> str:
        """The change's number goes on the first line, where no cut can reach it."""
        if dry_run:
            opening = f"Dry run: nothing was written. It would give:\n{self.headline}"
        else:
            opening = f"{self.headline} · {'nothing changed' if change is None else f'change {change}'}"
        return "\n".join([opening, *self.detail, *self.warning_lines])


def with_outcome(plan: Plan, report: str, *, dry_run: bool) -> str:
    summary, *detail = report.split("\n")
    return WriteResult(summary, detail=detail).text(plan.change, dry_run=dry_run)


def planned_diffs(plan: Plan) -> Iterator[str]:
    for item in plan.overlay.coalesced_steps():
        if item.content and max(item.content.size, item.old.size if item.old else 0) <= MAX_DIFFED_BYTES:
            yield diff_of(
                item.old.read() if item.old else b"", item.content.read(), plan.display_path(item.target.path)
            )
