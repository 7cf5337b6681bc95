"""Readers of HTML and e-books."""
