"""Bytes in, lines with places out: one reader for each format."""
