"""The folder tree, cut down to what one page can show, and the folder menus."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from everkeep.errors import EverkeepError
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.reader import VaultReader, Zone

BRANCHES_A_PAGE = 200
_MAX_ROWS = 400


@dataclass(slots=True)
class Branch:
    zone: Zone
    children: list["Branch"] = field(default_factory=list)
    markers_below: int = 0
    is_open: bool = False


def build_tree(zones: Iterable[Zone]) -> Branch:
    """The tree, expanded down to the folders with rules of their own, up to `_MAX_ROWS` rows."""
    trail: list[Branch] = []
    for zone in zones:
        branch = Branch(zone)
        if trail:
            del trail[len(zone.path.parts) - len(trail[0].zone.path.parts) :]
            trail[-1].children.append(branch)
        if zone.marker is not None:
            for above in trail:
                above.markers_below += 1
        trail.append(branch)
    rows_left, queue = _MAX_ROWS, [trail[0]]
    for branch in queue:
        children = branch.children[:BRANCHES_A_PAGE]
        if len(children) <= rows_left:
            branch.is_open, rows_left = True, rows_left - len(children)
            queue += [child for child in children if child.markers_below]
    return trail[0]


def folder_choices(vault: VaultReader, chosen: VaultPath = ROOT) -> list[VaultPath]:
    """For a menu: every folder, and the chosen one even if it is gone."""
    choices = {ROOT, chosen}
    with suppress(EverkeepError):
        choices.update(zone.path for zone in vault.zones(ROOT))
    return sorted(choices, key=lambda path: [part.casefold() for part in path.parts])
