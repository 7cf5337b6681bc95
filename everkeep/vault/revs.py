"""The rev check. A refusal gives the current rev only with the current text, so no retry is blind."""

from contextlib import suppress

from everkeep.errors import EverkeepError
from everkeep.text.decoding import NotTextError, decode
from everkeep.vault.files import Content

MOST_CHARS_SHOWN = 20_000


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
    raise RevError(f"{cause} Nothing was written. {_way_on(current, min(MOST_CHARS_SHOWN, room - 500))}")


def _way_on(current: Content, most_chars: int) -> str:
    with suppress(NotTextError):
        if current.size <= 4 * most_chars and len(text := decode(current.read()).text) <= most_chars:
            return f"Check your change against the current text, then retry with rev {current.rev}:\n{text}"
    return "Read the file first (get_file_info for one that is not text), then retry with the rev from there."
