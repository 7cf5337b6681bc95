"""Link repair after a move or a merge, so that every link means afterwards what it meant before."""

import posixpath
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain
from weakref import WeakKeyDictionary

from everkeep.errors import EverkeepError
from everkeep.index.index import Index
from everkeep.index.snapshot import IndexSnapshot
from everkeep.journal.models import Step, StepKind
from everkeep.memory.link_graph import MAX_CACHED, LinkGraph, is_linkable
from everkeep.memory.mentions import path_mentions
from everkeep.memory.repairs import READING_S, Repair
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
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Plan

_BACKLINK_READING_S = 2

# A batch of moves reads each note once, and not once for every move.
_GRAPHS: WeakKeyDictionary[Plan, tuple[LinkGraph, float]] = WeakKeyDictionary()


def move_with_links(
    plan: Plan, vault: Vault, index: Index, source: VaultPath, destination: VaultPath, rev: str | None = None
) -> tuple[VaultPath, Repair]:
    """Plan a move, and the edits that it calls for."""
    origin, first_step = plan.find(source), len(plan.overlay.planned)
    moved = plan.move(source, destination, rev=rev)
    steps = plan.overlay.planned[first_step:]
    # The links of a discarded note were written for the place that it returns to.
    if origin.policy.inside_trash or not steps:
        return moved, Repair()

    def ask(view: IndexSnapshot) -> Repair:
        links = _complete_graph(plan, vault, index, view)
        return _LinkRepairer(plan, links, [planned.step for planned in steps]).repair_notes(vault)

    return moved, index.query(vault, None, ask, wait=0)


def repair_merged_links(
    plan: Plan, vault: Vault, index: Index, source: VaultPath, destination: VaultPath, text: str
) -> tuple[Repair, str]:
    """The same once the plan has taken `source` away. Its `text` comes back as `destination` can hold it."""

    def ask(view: IndexSnapshot) -> tuple[Repair, str]:
        links, step = (
            _complete_graph(plan, vault, index, view),
            Step(StepKind.MOVE, str(destination), str(source)),
        )
        merge = _LinkRepairer(plan, links, [step], is_merge=True)
        return merge.repair_notes(vault), merge.rewrite(text, note=destination, former=str(source))[0]

    return index.query(vault, None, ask, wait=0)


def links_left_behind(
    plan: Plan, vault: Vault, index: Index, gone: VaultPath
) -> tuple[Counter[tuple[VaultPath, int]], int]:
    """The links to a file that the plan took away, by note and line, and how many notes went unchecked."""

    def ask(view: IndexSnapshot) -> tuple[Counter[tuple[VaultPath, int]], int]:
        links, unread = _graph(plan, vault, index, view, _BACKLINK_READING_S)
        return Counter((note, link.line) for note, link in links.links_to(gone)), unread

    return index.query(vault, None, ask, wait=0)


def _graph(
    plan: Plan, vault: Vault, index: Index, view: IndexSnapshot, seconds: float
) -> tuple[LinkGraph, int]:
    """As the plan leaves it so far, and the number of notes that it lacks after reading for so long."""
    links, began = _GRAPHS.setdefault(plan, (LinkGraph(view), time.monotonic()))
    links.view = view
    unread = links.catch_up(vault, index.max_text_bytes, lambda: time.monotonic() < began + seconds)
    links.follow(plan.overlay.planned)
    return links, unread


def _complete_graph(plan: Plan, vault: Vault, index: Index, view: IndexSnapshot) -> LinkGraph:
    links, unread = _graph(plan, vault, index, view, READING_S)
    if unread:
        raise EverkeepError("memory.links_unknown", count=unread)
    return links


def _is_private_name(vault: Vault, old: VaultPath, new: VaultPath) -> bool:
    """Whether a move leads into a private folder, or renames one."""
    is_renamed = old.name != new.name and vault.policy_unfollowed(old).private_in == old.parts
    return is_renamed or vault.policy_unfollowed(new.parent).private


class _LinkRepairer:
    def __init__(
        self, plan: Plan, links: LinkGraph, steps: Sequence[Step], *, is_merge: bool = False
    ) -> None:
        """In a merge the destination was there before, and its own links stay as they are."""
        self._plan, self._links = plan, links
        self._repair = Repair(unreadable=links.unreadable())
        moves = [(step.origin, step) for step in steps if step.origin]
        self._whole = VaultPath.of(moves[0][0]), VaultPath.of(moves[0][1].path)
        self._is_of_folder = moves[0][1].is_of_folder
        files = ((origin, step.path) for origin, step in moves if not step.is_of_folder)
        self._new = {origin: path for origin, path in files if is_linkable(VaultPath.of(origin))}
        self._old = {} if is_merge else {path: origin for origin, path in self._new.items()}

    @cached_property
    def _gone(self) -> dict[str, list[str]]:
        """The former paths, by their `name_key`."""
        gone = defaultdict(list)
        for origin in self._new:
            gone[name_key(origin)].append(origin)
        return gone

    def repair_notes(self, vault: Vault) -> Repair:
        """A public note is not told a name in a private folder."""
        is_secret = _is_private_name(vault, *self._whole)
        for note in self._affected_notes():
            if is_secret and not (note.is_within(self._whole[1]) or vault.policy_unfollowed(note).private):
                self._repair.skipped[note] = Message("memory.private_name")
            else:
                self._repair.edit(self._plan, note, partial(self.rewrite, note=note))
        self._repair.skipped |= path_mentions(self._plan, self._links.view, *self._whole)
        return self._repair

    def rewrite(self, text: str, *, note: VaultPath, former: str | None = None) -> tuple[str, int]:
        """The text of the note that now lies at `note`, and how many of its links were changed."""
        splices: list[Splice] = []
        splice_of_first = lru_cache(MAX_CACHED)(self._splice)
        for link in links_of(note.name, text):
            try:
                if splice := splice_of_first(link, note, former):
                    splices.append(link.respelled(splice.new))
            except UnlinkableError:
                self._repair.skipped[note] = Message("memory.unlinkable", line=link.line)
        return apply_splices(text, splices), len(splices)

    def _affected_notes(self) -> list[VaultPath]:
        """A link can change its meaning if it stands in a moved note, or uses an old name or a new one."""
        # A link that ends in a slash has the empty name.
        folders = {"", str(self._whole[0]), *map(posixpath.dirname, self._new)} if self._is_of_folder else ()
        names = chain(self._old, self._new, folders)
        notes: set[VaultPath] = set()
        leaving = self._links.links_from(self._old, notes)
        for note, link in chain(self._links.links_naming(names), leaving):
            try:
                if note not in notes and self._splice(link, note):
                    notes.add(note)
            except UnlinkableError:
                notes.add(note)
        return sorted(notes)

    def _splice(self, link: Link, note: VaultPath, former: str | None = None) -> Splice | None:
        """What this link needs, in the note that now lies at `note`. Raises UnlinkableError."""
        if self._is_of_folder and self._is_by_unique_name(link):
            return None
        source = str(note)
        former, after = former or self._old.get(source, source), self._links.paths_named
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
