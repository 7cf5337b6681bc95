"""Readers of Word documents and RTF."""
