"""Regular expressions for grep: parsing, prefiltering and matching."""
