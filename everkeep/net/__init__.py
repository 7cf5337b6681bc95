"""Outgoing HTTP, guarded against requests to the home network (SSRF)."""
