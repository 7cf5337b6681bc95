"""Translations for the sidebar and the consent page."""
