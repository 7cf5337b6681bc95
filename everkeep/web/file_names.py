"""Safe file names for untrusted titles and URLs. None can be a path, hidden, or unusable on a share."""

import hashlib
import re
import unicodedata
from urllib.parse import unquote

from yarl import URL

from everkeep.policy.names import filesystem_key, is_skipped_folder

_MAX_NAME_BYTES = 120
_MAX_FOLDERS = 8
# Obsidian cannot link to a name with any of the last four.
_UNSAFE = re.compile(r'[\s/\\:*?"<>|#^\[\]]+')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
# The brief and coding agents take notes of these names as their owner's instructions.
_INSTRUCTIONS = ("about-me", "claude", "claude.local", "agents", "agents.override", "gemini", "skill")
_PAGE_SUFFIX = re.compile(r"\.(x?html?|php|aspx?|md|pdf)$", re.IGNORECASE)
_TRACKING = re.compile(r"utm_\w+=|fbclid=|gclid=|$")
_INDEX = re.compile(r"(?<=/)index\.html?$")


def file_name(title: str) -> str:
    """Without an extension."""
    visible = "".join(c for c in unicodedata.normalize("NFC", title) if c.isprintable() or c.isspace())
    name = _UNSAFE.sub(" ", visible).strip(". ").encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    name = name.strip(". ") or "untitled"
    folded = filesystem_key(name)
    is_special = is_skipped_folder(folded) or _DEVICE.fullmatch(folded) or gives_instructions(name)
    return f"_{name}" if is_special else name


def gives_instructions(name: str) -> bool:
    """Whether a note of this name, without its extension, would be obeyed."""
    return filesystem_key(name) in _INSTRUCTIONS


def short_hash(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def page_key(url: URL) -> str:
    """The same for the spellings under which sites serve one page."""
    return f"{url.host_port_subcomponent}{_INDEX.sub('', url.raw_path).rstrip('/')}?{_query(url)}"


def site_name(url: URL) -> str:
    return file_name((url.host or "") + ("" if url.is_default_port() else f"-{url.port}"))


def mirrored(url: URL, below: str = "/") -> tuple[str, ...]:
    """The folders and the name that stand for the part of an address after `below`."""
    *folders, last = map(unquote, url.raw_path[len(below) :].split("/"))
    name = file_name(_PAGE_SUFFIX.sub("", last) or "index")
    if query := _query(url):
        name = f"{name} {short_hash(query)}"
    return (*map(file_name, [folder for folder in folders if folder][:_MAX_FOLDERS]), name)


def _query(url: URL) -> str:
    return "&".join(part for part in url.raw_query_string.split("&") if not _TRACKING.match(part))
