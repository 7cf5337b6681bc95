"""Policy inheritance and permission checks: what is in force at a path, and what it allows."""

from dataclasses import dataclass, replace

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.policy.marker import Damage, Marker, Mode, is_private
from everkeep.policy.names import DEFAULT_TRASH, MARKER, filesystem_key

Parts = tuple[str, ...]


class ForbiddenError(EverkeepError):
    """The owner's policy does not allow this change."""


@dataclass(frozen=True, slots=True)
class Policy:
    """Every marker on the way from the root to one path, merged field by field."""

    readonly: bool = False
    overwrite: str = "free"
    trash: str | None = None
    retention_enabled: bool = False
    retention_days: int = 30
    marker_in: Parts | None = None
    """The folder of the nearest marker, or of the broken one."""
    trash_in: Parts = ()
    """The folder whose marker names the trash."""
    damage: Message | None = None
    inside_trash: Parts | None = None
    """The trash folder that the path is, or lies in."""
    private_in: Parts | None = None
    """The outermost private folder that the path is, or lies in."""

    @property
    def private(self) -> bool:
        return self.private_in is not None

    @property
    def mode(self) -> Mode:
        return Mode.READONLY if self.readonly or self.damage else Mode(self.overwrite)

    @property
    def trash_folder(self) -> Parts | None:
        return (*self.trash_in, self.trash) if self.trash else None

    @property
    def purge_days(self) -> int | None:
        return self.retention_days if self.retention_enabled and self.trash and not self.damage else None

    def with_marker(self, folder: Parts, marker: Marker | None) -> "Policy":
        """Lay a folder's own marker over what it inherits.

        Nothing below a broken marker can lift its lock, and nothing below a private folder is public.
        """
        if marker is None:
            return self
        policy = replace(self, private_in=folder) if is_private(marker) and not self.private else self
        if isinstance(marker, Damage):
            policy = replace(policy, trash=marker.trash, trash_in=folder) if marker.trash else policy
            return policy if self.damage else replace(policy, marker_in=folder, damage=marker.reason)
        return replace(
            policy,
            **{key: value for key, value in marker.items() if key not in ("_", "private")},
            marker_in=self.marker_in if self.damage else folder,
            trash_in=folder if "trash" in marker else self.trash_in,
        )

    def entering(self, parts: Parts) -> "Policy":
        """Step from a folder to one of its entries."""
        name = filesystem_key(parts[-1])
        named = self.trash is not None and parts[:-1] == self.trash_in and name == filesystem_key(self.trash)
        if self.inside_trash is None and (named or name == DEFAULT_TRASH):
            return replace(self, inside_trash=parts)
        return self


def check_unlocked(policy: Policy, path: str) -> None:
    if policy.damage:
        marker = "/".join((*(policy.marker_in or ()), MARKER))
        raise ForbiddenError("policy.broken_marker", path=path, marker=marker, reason=policy.damage)
    if policy.readonly:
        raise ForbiddenError("policy.read_only", path=path)


def check_add(policy: Policy, path: str) -> None:
    """May a new file or folder appear here?"""
    check_unlocked(policy, path)
    if policy.inside_trash:
        raise ForbiddenError("policy.in_trash", path=path)


def check_alter(policy: Policy, path: str) -> None:
    """May what is here be edited, replaced, moved or discarded, given its rev?"""
    check_add(policy, path)
    if policy.mode is Mode.NEVER:
        raise ForbiddenError("policy.overwrite_never", path=path)


def check_folder_move(source: Policy, destination: Policy, path: str) -> None:
    """A folder has no rev to show, so its files must stay under the rules that they have."""
    both_free = source.mode is destination.mode is Mode.FREE
    if source.marker_in != destination.marker_in and not (
        both_free and source.trash_folder == destination.trash_folder
    ):
        raise ForbiddenError("policy.move_changes_policy", path=path)
