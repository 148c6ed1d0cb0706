"""Random CQL types, each with a few values, so that keys and cells collide often."""

from dataclasses import dataclass
from random import Random

_SCALARS = {
    "ascii": ["''", "'a'", "'ab'", "'B'"],
    "bigint": ["0", "-1", "7", "9223372036854775807", "-9223372036854775808"],
    "blob": ["0x", "0x00", "0x00ff", "0xff", "0x7f"],
    "boolean": ["true", "false"],
    "date": ["'1969-12-31'", "'1970-01-01'", "'2024-02-29'"],
    "decimal": ["0", "1.5", "-1.25", "100.001", "0.003"],
    "double": ["0.0", "-0.0", "1.5", "-2.25", "1e100", "NaN"],
    "float": ["0.0", "1.5", "-3.0", "Infinity"],
    "inet": ["'1.2.3.4'", "'::1'", "'255.0.0.1'"],
    "int": ["0", "1", "2", "-1", "2147483647"],
    "smallint": ["0", "-300", "32767"],
    "text": ["''", "'a'", "'ab'", "'ñ'", "'😀'", "'it''s'"],
    "time": ["'00:00:00'", "'12:30:00.5'", "'23:59:59.999999999'"],
    "timestamp": ["-1", "0", "'2024-02-29 12:00Z'", "1700000000123"],
    "timeuuid": [
        "ffffffff-0000-1000-8000-000000000000",
        "00000000-0001-1000-8000-000000000000",
        "00000000-0001-1000-7f00-000000000000",
    ],
    "tinyint": ["0", "-128", "127", "5"],
    "uuid": [
        "ffffffff-0000-1000-8000-000000000000",
        "00000000-0000-4000-8000-000000000000",
        "80000000-0000-4000-0000-000000000000",
    ],
    "varint": ["0", "-129", "128", "123456789012345678901234567890"],
}
_UNORDERED = {"duration": ["1h", "-2mo3d", "0s"], "counter": ["1", "-5", "1000"]}
NUMBERS = ("bigint", "counter", "decimal", "double", "float", "int", "smallint", "tinyint", "varint")
USER_TYPE = "CREATE TYPE pair (a int, b text)"


@dataclass(frozen=True)
class CqlType:
    name: str
    parts: tuple["CqlType", ...] = ()
    frozen: bool = True

    @property
    def is_collection(self) -> bool:
        return self.name in ("list", "set", "map")

    def __str__(self) -> str:
        inner = ", ".join(map(str, self.parts))
        if self.name == "vector":
            return f"vector<{inner}, 2>"
        if not self.parts:
            return self.name
        bare = "pair" if self.name == "pair" else f"{self.name}<{inner}>"
        return f"frozen<{bare}>" if self.frozen else bare

    def value(self, random: Random, *, nested: bool = False) -> str:
        def part(index: int) -> str:
            return self.parts[index].value(random, nested=True)

        def nullable(index: int) -> str:
            return "null" if random.random() < 0.15 else part(index)

        size = range(random.randint(1 if nested else 0, 2))
        match self.name:
            case "list":
                return "[" + ", ".join(part(0) for _ in size) + "]"
            case "vector":
                return f"[{part(0)}, {part(0)}]"
            case "set":
                return "{" + ", ".join(part(0) for _ in size) + "}"
            case "map":
                # Of two values for one key, Cassandra keeps either.
                keys = sorted({part(0) for _ in size})[: 1 if self.parts[0].parts else 2]
                return "{" + ", ".join(f"{key}: {part(1)}" for key in keys) + "}"
            case "tuple":
                return f"({nullable(0)}, {nullable(1)})"
            case "pair":
                return f"{{a: {nullable(0)}, b: {nullable(1)}}}"
        return random.choice((_SCALARS | _UNORDERED)[self.name])


def key_type(random: Random, depth: int = 0) -> CqlType:
    """One that may be part of a primary key."""
    if depth >= 2 or random.random() < 0.8:
        return CqlType(random.choice([*_SCALARS, "int", "int", "text"]))
    return _composite(random, depth, frozen=True)


def column_type(random: Random) -> CqlType:
    draw = random.random()
    if draw < 0.03:
        return CqlType("duration")
    return _composite(random, 0, frozen=False) if draw < 0.4 else key_type(random)


def _composite(random: Random, depth: int, *, frozen: bool) -> CqlType:
    name = random.choice(["list", "set", "map", "pair", *(["tuple", "vector"] if frozen else [])])
    if name == "pair":
        return CqlType(name, (CqlType("int"), CqlType("text")), frozen)
    if name == "vector":
        return CqlType(name, (CqlType(random.choice(["float", "int"])),))
    return CqlType(
        name, tuple(key_type(random, depth + 1) for _ in range(2 if name in ("map", "tuple") else 1)), frozen
    )
