"""Everkeep's own files in the state folder."""
