"""A CQL table as DuckDB scans it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.dataset
from pyarrow.compute import Expression

from sibiladb.sql_streams import Streams


@dataclass
class Scanner:
    """Not Arrow's own, which reads ahead of its consumer."""

    reader: pa.RecordBatchReader

    def to_reader(self) -> pa.RecordBatchReader:
        return self.reader


class TableDataset(pyarrow.dataset.Dataset):  # type: ignore[misc]
    """DuckDB tells a Dataset which columns it needs, and asks again for each use of it in a query.

    A plain Arrow stream would have all the columns, and could be read only once.
    """

    def __init__(self, streams: Streams, name: str) -> None:
        self._streams = streams
        self._name = name
        self._schema = streams.read({"table": name, "schema_only": True}).schema

    @property
    def schema(self) -> pa.Schema:
        return self._schema

    def scanner(self, columns: Sequence[str] | None = None, filter: Expression | None = None) -> Scanner:
        """DuckDB leaves the filter to this, and omits from `columns` those that only the filter needs."""
        wanted = list(columns or self._schema.names)
        batches = self._batches(wanted, filter)
        return Scanner(pa.RecordBatchReader.from_batches(self._schema_of(wanted), batches))

    def _batches(self, wanted: list[str], condition: Expression | None) -> Iterator[pa.RecordBatch]:
        needed = list(dict.fromkeys(wanted))
        if condition is not None:
            needed += [
                name for name in self._schema.names if name not in needed and self._uses(condition, name)
            ]
        reader = self._streams.read({"table": self._name, "columns": needed})
        if reader.schema != self._schema_of(needed):
            self._streams.fail(f"The columns of {self._name} have changed since the query was made")
        for batch in reader:
            if condition is None:
                yield batch.select(wanted)
            else:
                yield from pa.table(batch).filter(condition).select(wanted).to_batches()

    def _uses(self, condition: Expression, column: str) -> bool:
        """An Expression does not list its columns, but cannot be bound to a table that lacks one."""
        others = self._schema_of([name for name in self._schema.names if name != column])
        try:
            pa.Table.from_batches([], others).filter(condition)
        except pa.ArrowInvalid:
            return True
        return False

    def _schema_of(self, columns: Sequence[str]) -> pa.Schema:
        return pa.schema([self._schema.field(name) for name in columns])
