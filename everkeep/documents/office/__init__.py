"""Shared code of the Microsoft Office readers."""
