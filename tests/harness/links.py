"""What nodes send each other, as src/node/link_format.h describes it."""

import ctypes
import struct

_xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
_xxh3.argtypes = (ctypes.c_char_p, ctypes.c_size_t)
_xxh3.restype = ctypes.c_uint64


def opening(magic: bytes = b"SIBL", version: int = 2, purpose: bytes = b"C") -> bytes:
    return magic + bytes([version]) + purpose


def frame(message: bytes, checksum: int | None = None) -> bytes:
    return struct.pack(">IQ", len(message), checksum or _xxh3(message, len(message))) + message
