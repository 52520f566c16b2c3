"""Passes device memory from one library to another, in several threads at once."""

import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor

COUNT = 64
memory = ctypes.CDLL("./libmemory.so")
memory.upload.restype = ctypes.POINTER(ctypes.c_int)
kernels = ctypes.CDLL("./libreverse.so")


def is_reversed(first: int) -> bool:
    values = (ctypes.c_int * COUNT)(*range(first, first + COUNT))
    wanted = values[::-1]
    on_device = memory.upload(values, COUNT)
    kernels.reverse(on_device)
    return memory.download(values, on_device, COUNT) == 0 and values[:] == wanted


with ThreadPoolExecutor(4) as threads:
    is_right = all(list(threads.map(is_reversed, range(40))))
print("right" if is_right else "wrong")
sys.exit(not is_right)
