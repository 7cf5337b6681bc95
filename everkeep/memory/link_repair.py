"""Link repair after a move, so that every link means afterwards what it meant before."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from weakref import WeakKeyDictionary

from everkeep.errors import EverkeepError
from everkeep.index.index import Index
from everkeep.index.snapshot import IndexSnapshot
from everkeep.memory.link_graph import LinkGraph, holds_links, is_linkable
from everkeep.messages.message import Message
from everkeep.text.markdown.link_targets import (
    LinkEnds,
    UnlinkableError,
    literal_place,
    name_key,
    name_keys,
    resolve,
    rewrite_link,
    rewrite_literal_link,
)
from everkeep.text.markdown.links import Link, LinkStyle, links_of
from everkeep.text.splicing import Splice, apply_splices
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.overlay import PlannedStep
from everkeep.vault.write.plan import Plan

_READING_S = 15
"""How long one plan may spend on notes that the index does not have yet. Other writers wait meanwhile."""

# A batch of moves reads each note once, and not once for every move.
_GRAPHS: WeakKeyDictionary[Plan, tuple[LinkGraph, float]] = WeakKeyDictionary()


@dataclass(slots=True)
class Repair:
    repaired: dict[VaultPath, int] = field(default_factory=dict)
    """How many links were changed in each note."""
    skipped: dict[VaultPath, Message] = field(default_factory=dict)
    """Notes with a link that needed repair and did not get it, and why."""
    unreadable: list[VaultPath] = field(default_factory=list)


def repair_links(plan: Plan, vault: Vault, index: Index, steps: Sequence[PlannedStep]) -> Repair:
    """Add to the plan the edits that its latest `steps`, those of one move, call for."""

    def ask(view: IndexSnapshot) -> Repair:
        links, deadline = _GRAPHS.setdefault(plan, (LinkGraph(view), time.monotonic() + _READING_S))
        links.view = view
        if unread := links.catch_up(vault, index.max_text_bytes, lambda: time.monotonic() < deadline):
            raise EverkeepError("memory.links_unknown", count=unread)
        links.follow(plan.overlay.planned)
        repair = Repair(unreadable=links.unreadable())
        move = _LinkRepairer(plan, links, steps)
        for note in move.affected_notes():
            _repair_note(plan, move, note, repair)
        return repair

    return index.query(vault, None, ask, wait=0)


class _LinkRepairer:
    def __init__(self, plan: Plan, links: LinkGraph, steps: Sequence[PlannedStep]) -> None:
        self._plan, self._links = plan, links
        moves = [(step.origin, step) for step in (planned.step for planned in steps) if step.origin]
        self._whole = VaultPath.of(moves[0][0]), VaultPath.of(moves[0][1].path)
        self._is_of_folder = moves[0][1].is_of_folder
        files = ((origin, step.path) for origin, step in moves if not step.is_of_folder)
        self._new = {origin: path for origin, path in files if is_linkable(VaultPath.of(origin))}
        self._old = {path: origin for origin, path in self._new.items()}
        self._gone: dict[str, list[str]] = defaultdict(list)
        for origin in self._new:
            self._gone[name_key(origin)].append(origin)

    def affected_notes(self) -> list[VaultPath]:
        """A link can change its meaning if it stands in a moved note, or uses an old name or a new one."""
        moved = [VaultPath.of(path) for path in self._old]
        names = {*moved, *map(VaultPath.of, self._new)}
        if self._is_of_folder:  # A link that ends in a slash has the root's empty name.
            names |= {ROOT, self._whole[0], *(VaultPath.of(origin).parent for origin in self._new)}
        leaving = self._links.links_from(list(filter(holds_links, moved)))
        notes = set()
        for note, link in chain(self._links.links_naming(names), leaving):
            try:
                if note not in notes and self.splice(link, note):
                    notes.add(note)
            except UnlinkableError:
                notes.add(note)
        return sorted(notes)

    def splice(self, link: Link, note: VaultPath) -> Splice | None:
        """What this link needs, in the note that now lies at `note`. Raises UnlinkableError."""
        if self._is_of_folder and self._is_by_unique_name(link):
            return None
        source = str(note)
        former, after = self._old.get(source, source), self._links.paths_named
        target = resolve(link, former, self._before)
        if target is None:
            return self._follow_literal_path(link, former, source)
        old, new = LinkEnds(former, target), LinkEnds(source, self._new.get(target, target))
        if old == new and resolve(link, source, after) == target:
            return None
        return rewrite_link(link, old, new, after)

    def _is_by_unique_name(self, link: Link) -> bool:
        """Most links are, and find their file in any folder. Knowing so speeds up a big move."""
        is_bare = link.style is LinkStyle.WIKI and "/" not in link.target
        return is_bare and sum(len(self._links.paths_named(key)) for key in name_keys(link)) <= 1

    def _before(self, key: str) -> list[str]:
        stayed = [path for path in self._links.paths_named(key) if path not in self._old]
        return stayed + self._gone.get(key, [])

    def _follow_literal_path(self, link: Link, former: str, source: str) -> Splice | None:
        """A link to a folder, a hidden file, or a place that the caller cannot see. A broken one stays."""
        if (spelled := literal_place(link, former)) is None:
            return None
        place = VaultPath.of(spelled)
        place = place.moved(*self._whole) if place.is_within(self._whole[0]) else place
        splice = rewrite_literal_link(link, LinkEnds(source, str(place)))
        return splice if splice and self._may_exist(place) else None

    def _may_exist(self, place: VaultPath) -> bool:
        try:
            return not place.is_within(self._plan.actor.folder) or self._plan.find(place).node is not None
        except (EverkeepError, ValueError):
            return False


def _repair_note(plan: Plan, move: _LinkRepairer, note: VaultPath, repair: Repair) -> None:
    splices: list[Splice] = []

    def transform(text: str) -> str:
        for link in links_of(note.name, text):
            try:
                splices.extend(filter(None, [move.splice(link, note)]))
            except UnlinkableError:
                repair.skipped[note] = Message("memory.unlinkable", line=link.line)
        return apply_splices(text, splices)

    try:
        plan.edit(note, transform, rev=plan.rev(note))
    except EverkeepError as err:
        named = [key for key, value in err.values.items() if value == plan.display_path(note)]
        values = {**err.values, **dict.fromkeys(named, Message("memory.that_note"))}
        repair.skipped[note] = Message("memory.not_editable", reason=Message(err.code, **values))
    else:
        if splices:
            repair.repaired[note] = len(splices)
