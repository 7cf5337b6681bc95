"""Turning fetched bytes into Markdown, in worker processes."""
