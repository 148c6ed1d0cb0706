"""The result of a query as CSV, quoted and guarded as by `sibila export`. DuckDB spells the lines."""

from typing import BinaryIO

import duckdb

# The rule of FormulaGuard, in src/tools/files/spreadsheet.h. A spreadsheet may part cells at any separator.
_FORMULA = r"""^([ \t\r\n'"]*[-=+@＝＋－＠])"""
_FORMULA_AFTER_SEPARATOR = r"""([;\t\r\n])(['"]*[-=+@＝＋－＠])"""
_NEEDS_QUOTES = r'[,"\\\x00-\x1F]|^[ \x{FEFF}]| $|^$'
_WITHOUT_TEXT = ("int", "float", "double", "decimal", "bignum", "boolean", "date", "time", "uuid")
_LINES_AT_ONCE = 2048


def write_csv(result: duckdb.DuckDBPyRelation, out: BinaryIO, *, is_raw: bool = False) -> None:
    names = [_literal(name) for name in result.columns]
    [(header,)] = duckdb.execute(f"SELECT {_line([_field(name, not is_raw) for name in names])}").fetchall()
    out.write(header.encode())
    fields = []
    for position, (name, type_) in enumerate(zip(names, result.types, strict=True), 1):
        text = f"'0x' || lower(hex(#{position}))" if type_.id == "blob" else f"#{position}::VARCHAR"
        may_hold_text = not any(word in type_.id for word in _WITHOUT_TEXT)
        fields.append(_field(text, may_hold_text and not is_raw, heading=name))
    for lines in result.project(_line(fields)).to_arrow_reader(_LINES_AT_ONCE):
        out.write("".join(lines.column(0).to_pylist()).encode())


def _line(fields: list[str]) -> str:
    """concat() leaves a null empty."""
    return "concat(" + ", ',', ".join(fields) + ", chr(10))"


def _field(text: str, is_guarded: bool, heading: str | None = None) -> str:
    """Takes and gives SQL. Quotes tell `sibila import` which apostrophes to take out, and '' from a null."""
    reasons = [f"regexp_matches({text}, {_literal(_NEEDS_QUOTES)})"]
    if heading is not None:
        reasons.append(f"{text} = {heading}")
    guarded = text
    if is_guarded:
        reasons.append(f"regexp_matches({text}, {_literal(f'{_FORMULA}|{_FORMULA_AFTER_SEPARATOR}')})")
        guarded = rf"regexp_replace({text}, {_literal(_FORMULA_AFTER_SEPARATOR)}, '\1''\2', 'g')"
        guarded = rf"regexp_replace({guarded}, {_literal(_FORMULA)}, '''\1')"
    quoted = f"""'"' || replace({guarded}, '"', '""') || '"'"""
    return f"CASE WHEN {' OR '.join(reasons)} THEN {quoted} ELSE {text} END"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
