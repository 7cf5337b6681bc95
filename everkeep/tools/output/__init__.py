"""Wording that several tools' answers share."""
