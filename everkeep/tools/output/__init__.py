"""Output formatting that several tools share."""
