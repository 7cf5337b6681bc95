"""The tidy report: broken links, stale tasks, and every warning with its files."""

from datetime import timedelta

from everkeep.index.index import Index
from everkeep.index.queries.work_items import WorkItems
from everkeep.index.snapshot import IndexSnapshot
from everkeep.memory import brief_lines
from everkeep.memory.budget import BriefSection, clip, fit, size
from everkeep.memory.link_graph import broken_links
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault

STALE_AFTER = timedelta(days=30)
_BYTES = 12_000
_MAX_LISTED = 100
_FILES_PER_WARNING = 15
_MORE = ": narrow with path"


def tidy_report(vault: Vault, index: Index, folder: VaultPath, project: str, since: float | None) -> str:
    """Work is stale if its note has not changed `since`."""
    before = (vault.clock() - STALE_AFTER).timestamp() if since is None else since
    period = f"for {STALE_AFTER.days} days" if since is None else "since then"
    everywhere = broken_links(vault, index, folder)

    def ask(view: IndexSnapshot) -> str:
        work_items = WorkItems(view, project)
        broken = [found for found in everywhere if work_items.covers(found.source)]
        links = [
            f'- {vault.display_path(source)}:{link.line} · "{clip(link.target, 120)}"'
            for source, link in broken[:_MAX_LISTED]
        ]
        stale = work_items.stale(before, _MAX_LISTED)
        boxes, box_count = work_items.open_checkboxes(_MAX_LISTED, before=before)
        work = [brief_lines.note(vault, note, as_work=True) for note in stale.first]
        sections = [
            BriefSection("Broken links", links, 2, _MORE, len(broken)),
            BriefSection(f"Open tasks and handoffs unchanged {period}", work, 2, _MORE, stale.total),
            BriefSection(
                f"Unticked in notes unchanged {period}", brief_lines.boxes(vault, boxes), 1, _MORE, box_count
            ),
        ]
        warnings = brief_lines.warnings(vault, view, _FILES_PER_WARNING)
        opening = "\n".join([f"# To tidy in {vault.display_path(folder)}", *warnings])
        found = fit(sections, _BYTES - size(opening))
        return "\n\n".join([opening, *(found or ["No link is broken, and no task is stale."])])

    return index.query(vault, folder, ask)
