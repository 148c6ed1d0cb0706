"""Reads a change stream as its users do, and rebuilds a table from it by the rules of docs/changes.md."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness.programs import run

Event = dict[str, Any]
SELECT = "SELECT * FROM system.changes WHERE keyspace_name = 'ks' AND table_name = '{}'"


def changes(target: str | Path, table: str, *options: str | Path) -> list[Event]:
    done = run("sibila", "changes", target, f"ks.{table}", *options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def refusal(target: str | Path, table: str, *options: str | Path) -> str:
    done = run("sibila", "changes", target, f"ks.{table}", *options)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def keys(events: Iterable[Event]) -> list[int]:
    return [event["key"]["k"] for event in events]


def _covers(deletion: Event, key: dict[str, Any]) -> bool:
    """For a table with the key (k, c, d), whose c descends."""
    if deletion["kind"] == "delete_row":
        return bool(deletion["key"] == key)
    if deletion["key"]["k"] != key["k"]:
        return False
    if deletion["kind"] == "delete_partition":
        return True
    span = deletion["range"]
    if "c" not in key:
        return bool(span.get("statics"))

    def place(values: dict[str, int], bound: dict[str, int]) -> list[int]:
        return [-values[name] if name == "c" else values[name] for name in bound]

    start, end = span["start"], span["end"]
    after = (place(key, start), span["start_inclusive"]) > (place(start, start), False)
    return after and (place(key, end), False) < (place(end, end), span["end_inclusive"])


def rebuild(events: Iterable[Event]) -> dict[tuple[Any, ...], dict[str, Any]]:
    """The live rows by their keys. The static row's key is the partition's, and a collection is a dict."""
    events = list(events)
    generation = max(event["generation"] for event in events)
    events = [event for event in events if event["generation"] == generation and event["kind"] != "truncate"]
    deletions = [event for event in events if "cells" not in event]
    latest: dict[tuple[Any, ...], tuple[int, bool, Any]] = {}
    for event in (event for event in events if "cells" in event):
        deleted_at = max((one["write_time"] for one in deletions if _covers(one, event["key"])), default=-1)
        marker = [{"column": None}] if event["kind"] == "insert" else []
        for cell in event["cells"] + marker:
            version = (cell.get("write_time", event["write_time"]), "deleted" in cell, cell.get("value"))
            name = (tuple(event["key"].values()), cell["column"], cell.get("element"))
            if version[0] > deleted_at and version[:2] >= latest.get(name, version)[:2]:
                latest[name] = version
    rows: dict[tuple[Any, ...], dict[str, Any]] = {}
    for (key, column, element), (written_at, is_deleted, value) in latest.items():
        if is_deleted or (element is not None and written_at <= latest.get((key, column, None), [-1])[0]):
            continue
        row = rows.setdefault(key, {})
        if element is not None:
            row.setdefault(column, {})[element] = value
        elif column is not None:
            row[column] = value
    return rows
