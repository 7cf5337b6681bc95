"""The index of a vault, and the searches that use it."""
