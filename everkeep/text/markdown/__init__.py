"""Markdown: blocks, front matter, outlines, links and metadata."""
