"""A CQL table as DuckDB scans it. This is the only file that uses a private interface of DuckDB's."""

from collections.abc import Sequence

import pyarrow as pa
from duckdb._sources import ArrowScanSource

from sibiladb.sql_streams import Streams


class TableSource(ArrowScanSource):
    """DuckDB tells it which columns it needs, and asks again for each use of it in a query.

    A plain Arrow stream has all the columns, and can be read only once. A pyarrow Dataset cannot tell its
    size, without which a join may hold the larger table in memory.
    """

    schema_is_stable = True

    def __init__(self, streams: Streams, name: str) -> None:
        super().__init__(None)
        self._streams = streams
        self._name = name
        self._schema, self._estimated_rows = streams.describe(name)

    def rows(self) -> int | None:
        return self._estimated_rows

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.stream(None, ())[0]

    def stream(self, columns: Sequence[int] | None, filters: Sequence[object]) -> tuple[object, bool]:
        """With whether it has only those columns. There are no filters, since it accepts none."""
        wanted = self._schema if columns is None else pa.schema([self._schema[each] for each in columns])
        reader = self._streams.read({"table": self._name, "columns": wanted.names})
        if reader.schema != wanted:
            self._streams.fail(f"The columns of {self._name} have changed since the query was made")
        return reader.__arrow_c_stream__(), columns is not None
