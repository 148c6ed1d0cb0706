"""The native protocol's basic encodings. Written apart from Sibila's, so that each checks the other."""

import struct
from collections.abc import Mapping, Sequence
from enum import Enum


class Unset(Enum):
    UNSET = "unset"


UNSET = Unset.UNSET
Value = bytes | Unset | None


def short(number: int) -> bytes:
    return struct.pack(">H", number)


def int32(number: int) -> bytes:
    return struct.pack(">i", number)


def int64(number: int) -> bytes:
    return struct.pack(">q", number)


def short_bytes(data: bytes) -> bytes:
    return short(len(data)) + data


def string(text: str) -> bytes:
    return short_bytes(text.encode())


def strings(texts: Sequence[str]) -> bytes:
    return short(len(texts)) + b"".join(map(string, texts))


def string_map(entries: Mapping[str, str]) -> bytes:
    return short(len(entries)) + b"".join(string(key) + string(text) for key, text in entries.items())


def value(data: Value) -> bytes:
    if isinstance(data, bytes):
        return int32(len(data)) + data
    return int32(-1 if data is None else -2)


class Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    @property
    def at_end(self) -> bool:
        return self._at == len(self._data)

    def take(self, size: int) -> bytes:
        taken = self._data[self._at : self._at + size]
        assert len(taken) == size, "the data ends too soon"
        self._at += size
        return taken

    def short(self) -> int:
        return int.from_bytes(self.take(2))

    def int32(self) -> int:
        return int.from_bytes(self.take(4), signed=True)

    def vint(self) -> int:
        first = self.take(1)[0]
        extra = 8 - (first ^ 0xFF).bit_length()
        return int.from_bytes(bytes([first & (0xFF >> extra)]) + self.take(extra))

    def short_bytes(self) -> bytes:
        return self.take(self.short())

    def string(self) -> str:
        return self.short_bytes().decode(errors="replace")

    def strings(self) -> list[str]:
        return [self.string() for _ in range(self.short())]

    def value(self) -> bytes | None:
        size = self.int32()
        return None if size < 0 else self.take(size)
