"""A Gram matrix of NumPy signals through ctypes. Usage: python3 gram.py [PATH_TO_LIBRARY]"""

import sys
from ctypes import CDLL, POINTER, Structure, c_bool, c_char_p, c_double, c_int, c_void_p

import numpy as np


class Matrix(Structure):
    _fields_ = [("rows", c_int), ("cols", c_int), ("data", POINTER(c_double))]


class Signals(Structure):
    _fields_ = [("count", c_int), ("length", c_int), ("channels", c_int), ("data", c_void_p)]


lib = CDLL(sys.argv[1] if len(sys.argv) > 1 else "libcknlab.so.1")
for name, result, arguments in [
    ("ckn_ctx_new", c_void_p, []),
    ("ckn_ctx_free", None, [c_void_p]),
    ("ckn_ok", c_bool, [c_void_p]),
    ("ckn_ctx_message", c_char_p, [c_void_p]),
    ("ckn_arch_parse", c_void_p, [c_void_p, c_int, c_int, POINTER(c_char_p)]),
    ("ckn_gram", Matrix, [c_void_p, c_void_p, c_int, Signals, POINTER(Signals)]),
]:
    getattr(lib, name).restype, getattr(lib, name).argtypes = result, arguments


def gram(signals, layers):
    """signals has the shape (count, length) or (count, length, channels)."""
    x = np.ascontiguousarray(np.atleast_3d(signals), dtype=np.float64)
    texts = (c_char_p * len(layers))(*(layer.encode() for layer in layers))
    ctx = lib.ckn_ctx_new()
    try:
        arch = lib.ckn_arch_parse(ctx, x.shape[1], len(layers), texts)
        k = lib.ckn_gram(ctx, arch, 0, Signals(*x.shape, x.ctypes.data), None)
        if not lib.ckn_ok(ctx):
            raise ValueError(lib.ckn_ctx_message(ctx).decode())
        return np.ctypeslib.as_array(k.data, (k.rows, k.cols)).copy()  # the context owns k
    finally:
        lib.ckn_ctx_free(ctx)


if __name__ == "__main__":
    print(gram([[1, 2, 0, 0], [0, 1, 0, 3]], ["patch=2,kernel=power:2"]).round(9).tolist())
