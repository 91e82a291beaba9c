"""Tidies up after loading the readers."""

import ctypes
import gc
import platform


def settle() -> None:
    """Loading a reader leaves a third of its size behind as freed memory, which glibc keeps until it is asked."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
