"""The owner's rules, applied to the targets of a plan. The owner is not bound by them.

The rev check. A refusal gives the current rev only with the current text, so no retry is blind.
"""

from contextlib import suppress

from everkeep.errors import EverkeepError
from everkeep.policy import rules
from everkeep.policy.marker import Mode
from everkeep.policy.names import check_new_name, check_unprotected
from everkeep.policy.rules import ForbiddenError, Policy
from everkeep.text.encoding import NotTextError, decode
from everkeep.vault.files import Content
from everkeep.vault.reader import VaultReader
from everkeep.vault.write.overlay import Target

MAX_CHARS_SHOWN = 20_000


class RevError(EverkeepError):
    """The rev is missing where the policy asks for it, or is not the file's."""


def check_rev(shown: str, current: Content | None, offered: str | None, *, required: bool, room: int) -> None:
    """`room` is how many characters an answer may have."""
    if current is None:
        if offered:
            raise RevError(
                f"{shown} does not exist, so rev {offered} is stale. Nothing was written. It may have been "
                "moved; to create it anew, leave out rev."
            )
        return
    if offered == current.rev or not (offered or required):
        return
    cause = (
        f"{shown} has changed: rev {offered} is stale."
        if offered
        else f"{shown} is under overwrite=rev: changing it needs its current rev."
    )
    raise RevError(f"{cause} Nothing was written. {_retry_hint(current, min(MAX_CHARS_SHOWN, room - 500))}")


def _retry_hint(current: Content, max_chars: int) -> str:
    with suppress(NotTextError):
        if current.size <= 4 * max_chars and len(text := decode(current.read()).text) <= max_chars:
            return f"Check your change against the current text, then retry with rev {current.rev}:\n{text}"
    return "Read the file first (get_file_info for one that is not text), then retry with the rev from there."


class WriteChecks:
    def __init__(self, reader: VaultReader, answer_chars: int) -> None:
        self._show = reader.display_path
        self._binding = not reader.actor.is_owner
        self._answer_chars = answer_chars

    def check_add(self, target: Target, *, is_folder: bool) -> None:
        if self._binding:
            rules.check_add(target.policy, self._show(target.path))
            check_unprotected(target.path.parts, is_folder=is_folder)
            for name in () if target.node else target.path.parts[len(target.parent.parts) :]:
                check_new_name(name)

    def check_alter(self, target: Target) -> None:
        if self._binding:
            rules.check_alter(target.policy, self._show(target.path))
            check_unprotected(target.path.parts, is_folder=target.is_folder)

    def check_rewrite(self, target: Target) -> None:
        """A rename would replace a file whatever its mode, so its read-only bit is honoured here."""
        self.check_alter(target)
        disk = target.node and target.node.disk
        if self._binding and disk and not disk.stat.st_mode & 0o222:
            raise ForbiddenError(
                f"{self._show(target.path)} is write-protected on the disk. Nothing was written. "
                "Only the owner can lift that."
            )

    def check_restore(self, target: Target, trash: tuple[str, ...], at_origin: Policy) -> None:
        if self._binding:
            rules.check_unlocked(at_origin, self._show(target.path))
            check_unprotected(trash[:-1] + target.path.parts[len(trash) :], is_folder=target.is_folder)

    def check_folder_move(self, source: Target, destination: Target) -> None:
        if self._binding:
            rules.check_folder_move(source.policy, destination.policy, self._show(source.path))

    def check_rev(self, target: Target, current: Content | None, offered: str | None) -> None:
        required = self._binding and target.policy.mode is Mode.REV and not target.policy.inside_trash
        check_rev(self._show(target.path), current, offered, required=required, room=self._answer_chars)

    def check_seen_whole(self, target: Target, text: str) -> None:
        if self._binding and target.policy.mode is Mode.REV and len(text) > self._answer_chars:
            raise ForbiddenError(
                f"{self._show(target.path)} is too long to read in one answer, so under overwrite=rev it "
                "cannot be replaced whole. Nothing was written. Change it with edit_file or append_file."
            )
