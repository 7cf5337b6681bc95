"""Queries over notes' metadata, for listings, filters and the brief."""
