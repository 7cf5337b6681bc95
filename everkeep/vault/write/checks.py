"""Write checks: policies, protected names and revs. The owner is exempt from all but a stale rev."""

from collections.abc import Iterable
from contextlib import suppress

from everkeep.documents.formats import HEAD_BYTES, identify
from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.policy import rules
from everkeep.policy.marker import Mode
from everkeep.policy.names import DEFAULT_TRASH, MARKER, check_new_name, check_unprotected, filesystem_key
from everkeep.policy.rules import ForbiddenError, Policy
from everkeep.text import utf8
from everkeep.text.encoding import Decoded, NotTextError, decode
from everkeep.text.secrets.file_names import kind_of_file
from everkeep.text.secrets.masking import holds_secret
from everkeep.vault.answer_size import fits_one_answer
from everkeep.vault.errors import TooLargeError
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.vault.revs import rev_for
from everkeep.vault.write.overlay import Target

_MAX_RETRY_TEXT_CHARS = 20_000
_MAX_RENAMED_CHARS = 1_000_000


class RevError(EverkeepError):
    """The rev is missing where the policy asks for it, or is not the file's."""


class WriteChecks:
    def __init__(self, reader: VaultReader, answer_bytes: int) -> None:
        self._display_path = reader.display_path
        self._may_see = reader.may_see
        self._actor = reader.actor
        self._is_client = not reader.actor.is_owner
        self._answer_bytes = answer_bytes

    def check_add(self, target: Target, *, is_folder: bool) -> None:
        if self._is_client:
            rules.check_add(target.policy, self._display_path(target.path))
            check_unprotected(target.path.parts, is_folder=is_folder)
            if target.node is None:
                for name in target.path.parts[len(target.parent.parts) :]:
                    check_new_name(name)

    def check_alter(self, target: Target) -> None:
        if self._is_client:
            rules.check_alter(target.policy, self._display_path(target.path))
            check_unprotected(target.path.parts, is_folder=target.is_folder)

    def check_rewrite(self, target: Target) -> None:
        """A rename would replace a file whatever its mode, so its read-only bit is honoured here."""
        self.check_alter(target)
        disk = target.node and target.node.disk
        if self._is_client and disk and not disk.stat.st_mode & 0o222:
            raise ForbiddenError("vault.write_protected", path=self._display_path(target.path))

    def check_restore(self, target: Target, trash: tuple[str, ...], at_origin: Policy) -> None:
        if self._is_client:
            rules.check_unlocked(at_origin, self._display_path(target.path))
            check_unprotected(trash[:-1] + target.path.parts[len(trash) :], is_folder=target.is_folder)

    def check_folder_move(self, source: Target, destination: Target) -> None:
        if self._is_client:
            rules.check_folder_move(source.policy, destination.policy, self._display_path(source.path))

    def check_holds_no_zone(self, folder: Target, inside: Iterable[VaultPath]) -> None:
        held = [path for path in inside if filesystem_key(path.name) in (MARKER, DEFAULT_TRASH)]
        if self._is_client and held:
            path = self._display_path(folder.path)
            if seen := next(filter(self._may_see, held), None):
                raise ForbiddenError("vault.move_zone", path=path, held=self._display_path(seen))
            raise ForbiddenError("vault.not_movable", path=path)

    def check_size(self, target: Target, content: Content, max_bytes: int) -> None:
        if content.size > max_bytes:
            raise TooLargeError(self._display_path(target.path), content.size, max_bytes)

    def editable_text(self, target: Target, content: Content, max_bytes: int) -> Decoded:
        path = self._display_path(target.path)
        document = identify(target.path.name, next(content.chunks(), b"")[:HEAD_BYTES])
        if document and not document.is_text:
            raise EverkeepError("vault.document_not_editable", path=path, format=document.label)
        if document and self._actor.mask_secrets:
            raise EverkeepError("vault.masked_source", path=path, format=document.label)
        self.check_size(target, content, max_bytes)
        try:
            return decode(content.read())
        except NotTextError as err:
            raise EverkeepError("vault.binary_not_editable", path=path) from err

    def check_rev(self, target: Target, current: Content | None, offered: str | None) -> None:
        required = self._is_client and target.policy.mode is Mode.REV and not target.policy.inside_trash
        path = self._display_path(target.path)
        if current is None:
            if offered:
                raise RevError("vault.rev_of_missing_file", path=path, offered=offered)
        elif offered and offered != rev_for(self._actor, target.path, current):
            raise RevError(
                "vault.stale_rev", path=path, offered=offered, retry=self._retry_hint(target, current)
            )
        elif required and not offered:
            raise RevError("vault.rev_required", path=path, retry=self._retry_hint(target, current))

    def check_read(self, target: Target, current: Content, offered: str | None, text: str) -> None:
        """In any mode. An assistant that has a long file's rev may have read only its first page."""
        path = self._display_path(target.path)
        if not offered:
            raise RevError("vault.not_read", path=path, retry=self._retry_hint(target, current))
        if self._is_client and not self._actor.is_script and not self._fits_one_answer(target, text):
            raise ForbiddenError("vault.too_long_to_replace", path=path)

    def check_seen_whole(self, target: Target, text: str) -> None:
        if self._actor.mask_secrets and holds_secret(text, target.path.name):
            raise ForbiddenError("vault.replaces_secret", path=self._display_path(target.path))
        if self._is_client and target.policy.mode is Mode.REV and not self._fits_one_answer(target, text):
            raise ForbiddenError("vault.too_long_to_replace", path=self._display_path(target.path))

    def check_same_kind(self, source: VaultPath, content: Content, destination: VaultPath) -> None:
        """Its name may be a secret's only label, and its suffix keeps it from tools that cannot mask."""
        keeps_label = kind_of_file(source.name) in (None, kind_of_file(destination.name))
        keeps_suffix = source.suffix.lower() == destination.suffix.lower()
        if not self._actor.mask_secrets or (keeps_label and keeps_suffix):
            return
        text = self._short_text(source, content, _MAX_RENAMED_CHARS)
        if text is None or holds_secret(text, source.name):
            raise ForbiddenError("vault.masked_suffix", path=self._display_path(source))

    def _fits_one_answer(self, target: Target, text: str) -> bool:
        return fits_one_answer(self._actor, text, self._display_path(target.path), self._answer_bytes)

    def _short_text(self, path: VaultPath, content: Content, max_chars: int) -> str | None:
        if content.size > 4 * max_chars:
            return None
        data = content.read()
        if self._actor.mask_secrets and identify(path.name, data[:HEAD_BYTES]):
            return None
        with suppress(NotTextError):
            if len(text := decode(data).text) <= max_chars:
                return text
        return None

    def _retry_hint(self, target: Target, current: Content) -> Message:
        text = self._short_text(target.path, current, _MAX_RETRY_TEXT_CHARS)
        if text is not None and utf8.size(text + self._display_path(target.path)) <= self._answer_bytes - 450:
            rev = rev_for(self._actor, target.path, current)
            return Message("vault.retry_with_rev", rev=rev, text=self._actor.shown(text, target.path.name))
        return Message("vault.retry_after_reading")
