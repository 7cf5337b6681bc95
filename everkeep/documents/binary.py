"""Fields of Office's binary formats."""


def uint(data: bytes | memoryview, at: int = 0, size: int = 2) -> int:
    """An unsigned little-endian integer. Past the end of the data it is 0."""
    return int.from_bytes(data[at : at + size], "little")
