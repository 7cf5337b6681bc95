"""Ranked search: BM25 over passages."""
