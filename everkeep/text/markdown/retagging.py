"""Renaming a tag in a note's front matter and prose, while every other character stays."""

import re
from collections.abc import Iterator

from everkeep.text.lines import end_of_line
from everkeep.text.markdown.blocks import blocks
from everkeep.text.markdown.frontmatter import FrontMatter, read_front_matter, set_properties
from everkeep.text.markdown.metadata import TAG_KEYS, inline_tags, property_tags, tag_key
from everkeep.text.markdown.yaml import Value
from everkeep.text.splicing import Splice, apply_splices

_TAG_BETWEEN_SPACES = re.compile(r"[^\s#]\S*")
_TAG_BETWEEN_COMMAS = re.compile(r"[^\s#,](?:(?!\s+#)[^,])*(?<!\s)")
_TAG_IN_COMMENT = re.compile(r"(?<=\s#)[^\s#,]+")


class TagRenamer:
    """Renaming house also renames house/roof. Letter case does not count."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = tag_key(old).split("/"), new

    def matches(self, tag: str) -> bool:
        return tag_key(tag).split("/")[: len(self._old)] == self._old

    def rewrite(self, text: str) -> tuple[str, int]:
        """The new text, and how many tags were changed."""
        front = read_front_matter(text)
        inline = [tag for block in blocks(text) for tag in inline_tags(text, block)]
        tags = [*property_tags(text, front), *(tag for _, tag in inline)]
        splices = [Splice(start, start + len(tag), self._renamed(tag)) for start, tag in inline]
        edited = apply_splices(text, [*splices, *self._in_front_matter(text, front)])
        # What could not be done in place is done here: a tag that is now listed twice, or had escapes.
        wanted = {
            key: self._renamed_value(value)
            for key, value in front.properties.items()
            if key.lower() in TAG_KEYS
        }
        edited = set_properties(edited, wanted) if wanted else edited
        return edited, sum(self._renamed(tag) != tag for tag in tags)

    def _in_front_matter(self, text: str, front: FrontMatter) -> Iterator[Splice]:
        for name, (key, node) in front.entries.items():
            if name.lower() not in TAG_KEYS:
                continue
            written = [scalar for scalar in node.scalars() if scalar.value]
            for scalar in written:
                renamed = self._renamed_value(scalar.value, is_item=scalar is not node)
                spelling = text[scalar.start : scalar.end]
                yield Splice(scalar.start, scalar.end, spelling.replace(str(scalar.value), str(renamed), 1))
            if not written:  # To YAML, `tags: #a #b` is a comment.
                for tag in _TAG_IN_COMMENT.finditer(text, key.end, end_of_line(text, node.end)):
                    yield Splice(tag.start(), tag.end(), self._renamed(tag[0]))

    def _renamed_value(self, value: Value, *, is_item: bool = False) -> Value:
        if isinstance(value, str):
            tags = _TAG_BETWEEN_COMMAS if is_item or "," in value else _TAG_BETWEEN_SPACES
            return tags.sub(lambda tag: self._renamed(tag[0]), value)
        if isinstance(value, dict):
            return value
        items = [self._renamed_value(item, is_item=True) for item in value]
        merged = [new for old, new in zip(value, items, strict=True) if new != old]
        return [item for at, item in enumerate(items) if not (item in merged and item in items[:at])]

    def _renamed(self, tag: str) -> str:
        nested = tag.lstrip("/").split("/")[len(self._old) :]
        return "/".join([self._new, *nested]) if self.matches(tag) else tag
