"""Figures and tables as Markdown."""

import math
from collections.abc import Iterable, Sequence

from bench.results import Figure

Row = Sequence[str]
VERDICTS = {True: "", False: ": **missed**", None: ": not measured"}


def number(value: float) -> str:
    """To three digits."""
    decimals = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{round(value, decimals):,.{max(decimals, 0)}f}"


def ratio_text(ratio: float) -> str:
    return (
        f"{float(f'{ratio:.3g}'):,g} times"
        if ratio >= 0.5
        else f"1/{1 / ratio:.3g}"
        if ratio > 1e-3
        else f"1/{1 / ratio:.0f}"
    )


def spread(figure: Figure | None) -> str:
    if not figure:
        return ""
    spread = f" ({number(min(figure.runs))} to {number(max(figure.runs))})" if len(figure.runs) > 1 else ""
    return number(figure.value) + spread + (" †" if figure.pinned else "")


def plain(figure: Figure | None) -> str:
    return number(figure.value) if figure else ""


def table(header: Row, rows: Iterable[Row], caption: str = "") -> str:
    """A row that has only its label is left out, and so is a table that has no other."""
    lines = [f"| {' | '.join(row)} |" for row in rows if any(row[1:])]
    head = [f"| {' | '.join(header)} |", "|---" * len(header) + "|"]
    return "\n".join([caption, "", *head, *lines]).strip() if lines else ""
