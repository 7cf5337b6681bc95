"""Pure functions over text: decoding, lines, edits, front matter, outlines and links."""
