"""The index's tables, one module for each kind of search."""
