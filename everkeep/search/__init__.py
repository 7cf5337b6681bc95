"""Queries over an index snapshot: grep, file names and ranked search."""
