"""Finding and masking passwords and keys. Callers use `masking.py`."""
