"""Saving a whole site."""
