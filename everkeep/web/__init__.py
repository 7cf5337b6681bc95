"""Saved pages, crawls and feeds."""
