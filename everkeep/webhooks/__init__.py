"""Outgoing notifications of changes."""
