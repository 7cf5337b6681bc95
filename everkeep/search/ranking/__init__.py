"""Ranked search: words, passages, their index, scores and snippets."""
