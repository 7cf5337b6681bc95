"""Bringing in what other tools exported. Nothing is overwritten, so a second import adds nothing."""
