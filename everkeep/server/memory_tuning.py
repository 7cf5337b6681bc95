"""Tuning of malloc and the garbage collector, to keep a long-running process small and responsive."""

import ctypes
import gc

_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_SERVING_GC_THRESHOLD = 2000


def keep_small() -> None:
    """Call it before any thread starts."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        # By default glibc keeps a heap for each thread, and stops giving back big blocks once one was freed.
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 512 * 1024)


def trim_heap() -> None:
    """By itself, glibc gives back only what is free at the top of its heap."""
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(0)


def freeze_gc() -> None:
    """Call it once all is imported. A full collection then no longer walks the SDK's many classes."""
    gc.freeze()
    gc.set_threshold(_SERVING_GC_THRESHOLD)
