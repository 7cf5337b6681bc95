"""Confined paths, reading, watching, the one write path and the trash."""
