"""Types as the protocol describes them, and values as recorded scripts show them."""

import datetime
import ipaddress
import re
import struct
import uuid
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from harness.notation import Reader

_NATIVE = dict(
    enumerate(
        [
            "custom",
            "ascii",
            "bigint",
            "blob",
            "boolean",
            "counter",
            "decimal",
            "double",
            "float",
            "int",
            "-",
            "timestamp",
            "uuid",
            "text",
            "varint",
            "timeuuid",
            "inet",
            "date",
            "time",
            "smallint",
            "tinyint",
            "duration",
        ]
    )
)
_EPOCH = datetime.datetime(1970, 1, 1)


@dataclass(frozen=True)
class Type:
    name: str
    parts: tuple["Type", ...] = ()
    fields: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.fields or not self.parts:
            return self.name
        return f"{self.name}<{', '.join(map(str, self.parts))}>"


def read_type(reader: Reader) -> Type:
    match code := reader.short():
        case 0x00:
            name = reader.string().replace("org.apache.cassandra.db.marshal.", "")
            # Cassandra's min() and max() of a timeuuid claim this class, by mistake.
            return Type("timeuuid" if name == "LegacyTimeUUIDType" else name)
        case 0x20 | 0x22:
            return Type("list" if code == 0x20 else "set", (read_type(reader),))
        case 0x21:
            return Type("map", (read_type(reader), read_type(reader)))
        case 0x30:
            _, name = reader.string(), reader.string()
            fields = [(reader.string(), read_type(reader)) for _ in range(reader.short())]
            return Type(name, tuple(kind for _, kind in fields), tuple(field for field, _ in fields))
        case 0x31:
            return Type("tuple", tuple(read_type(reader) for _ in range(reader.short())))
    return Type(_NATIVE[code])


def _show_float(data: bytes) -> str:
    (number,) = struct.unpack(">f", data)
    spellings = (float(f"{number:.{digits}g}") for digits in range(1, 10))
    return repr(
        next((one for one in spellings if abs(one) < 3.4e38 and struct.pack(">f", one) == data), number)
    )


def _show_instant(milliseconds: int, as_date: bool) -> str:
    try:
        moment = _EPOCH + datetime.timedelta(milliseconds=milliseconds)
    except OverflowError:
        return f"{milliseconds} ms"
    return moment.date().isoformat() if as_date else moment.isoformat(timespec="milliseconds") + "Z"


def _show_duration(data: bytes) -> str:
    reader = Reader(data)
    months, days, nanoseconds = ((n >> 1) ^ -(n & 1) for n in [reader.vint() for _ in range(3)])
    return f"{months}mo{days}d{nanoseconds}ns"


def _show_scalar(name: str, data: bytes) -> str:
    number = int.from_bytes(data, signed=True)
    match name:
        case "bigint" | "counter" | "int" | "smallint" | "tinyint" | "varint":
            return str(number)
        case "boolean":
            return str(bool(number)).lower()
        case "decimal":
            return str(
                Decimal(f"{int.from_bytes(data[4:], signed=True)}E{-int.from_bytes(data[:4], signed=True)}")
            )
        case "double":
            return repr(struct.unpack(">d", data)[0])
        case "float":
            return _show_float(data)
        case "timestamp":
            return _show_instant(number, as_date=False)
        case "date":
            return _show_instant((int.from_bytes(data) - 2**31) * 86_400_000, as_date=True)
        case "time":
            seconds, fraction = divmod(number, 10**9)
            return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}"
        case "uuid" | "timeuuid":
            return str(uuid.UUID(bytes=data))
        case "inet":
            return str(ipaddress.ip_address(data))
        case "duration":
            return _show_duration(data)
        case _ if re.fullmatch(r"VectorType\(FloatType , \d+\)", name):
            return "[" + ", ".join(_show_float(data[i : i + 4]) for i in range(0, len(data), 4)) + "]"
    return "0x" + data.hex()


@lru_cache(maxsize=4096)
def show(kind: Type, data: bytes | None) -> str:
    if data is None:
        return "null"
    if kind.name in ("ascii", "text") and not kind.parts:
        text = data.decode(errors="backslashreplace").replace("'", "''").replace("\n", "\\n")
        return "'" + re.sub(r"[\x00-\x1f]", lambda control: f"\\x{ord(control[0]):02x}", text) + "'"
    if not data and kind.name != "blob":
        return "empty"
    if not kind.parts:
        return _show_scalar(kind.name, data)
    reader = Reader(data)
    if kind.fields or kind.name == "tuple":
        shown = [show(part, None if reader.at_end else reader.value()) for part in kind.parts]
        if kind.fields:
            return (
                "{"
                + ", ".join(f"{name}: {text}" for name, text in zip(kind.fields, shown, strict=True))
                + "}"
            )
        return "(" + ", ".join(shown) + ")"
    entries = [": ".join(show(part, reader.value()) for part in kind.parts) for _ in range(reader.int32())]
    return ("[{}]" if kind.name == "list" else "{{{}}}").format(", ".join(entries))
