"""SQL, by DuckDB, on the tables of Sibila or Cassandra; and their rows as Arrow streams.

>>> with sibiladb.sql.connect("cql://127.0.0.1") as db:
...     db.sql("SELECT name FROM shop.products WHERE price > 50").show()
"""

import difflib
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Self, TypedDict, Unpack

try:
    import duckdb
    import pyarrow as pa

    from sibiladb.sql_source import TableSource
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"SQL needs {error.name}, which comes with the extra sibila-db[sql]", name=error.name
    ) from None

from sibiladb import SibilaError
from sibiladb.sql_streams import Streams

__all__ = ["Connection", "Options", "connect"]

_LISTINGS = (
    "SELECT keyspace_name, table_name FROM system_schema.tables",
    "SELECT keyspace_name, view_name FROM system_schema.views",
)
_OWN_VIEW = "A CQL table"
"""The comment that tells the views of this module from those of its user."""


class Options(TypedDict, total=False):
    """The options of `sibila arrow`, as its --help describes them."""

    username: str
    local_dc: str
    one_node: bool
    timeout: float
    consistency: str
    tls: bool
    tls_ca: str | os.PathLike[str]
    tls_cert: str | os.PathLike[str]
    tls_key: str | os.PathLike[str]
    tls_name: str
    scale: int
    as_text: Sequence[str]
    jobs: int


class Connection:
    """A context manager. It only reads from the database, and is for one thread at a time."""

    def __init__(self, streams: Streams) -> None:
        self._streams = streams
        self._spill_folder = tempfile.TemporaryDirectory(prefix="sibila-sql-")
        self.duckdb = duckdb.connect(
            config={"temp_directory": self._spill_folder.name, "autoinstall_known_extensions": False}
        )
        """For its settings, and to register other data to join with."""
        self.duckdb.execute("SET TimeZone = 'UTC'")
        if streams.keyspace:
            schema = f'memory."{streams.keyspace}"'
            self.duckdb.execute(f"CREATE SCHEMA IF NOT EXISTS {schema}; USE {schema}")

    def sql(self, query: str, parameters: object = None) -> duckdb.DuckDBPyRelation | None:
        """DuckDB's SQL, in which a keyspace is a schema. A statement without a result gives None."""
        tables = list(self._tables())
        self._detach_all_but(tables)
        for keyspace, table in self._named_in(query, tables):
            self._attach(keyspace, table)
        try:
            return self.duckdb.sql(query, params=parameters)
        except duckdb.CatalogException as error:
            if suggestion := _suggest_table(str(error), tables):
                raise duckdb.CatalogException(suggestion) from None
            raise

    def table(self, name: str, columns: Sequence[str] = ()) -> pa.RecordBatchReader:
        """All the rows of KEYSPACE.TABLE, in no order; with all its columns, unless some are named."""
        names = [columns] if isinstance(columns, str) else list(columns)
        return self._streams.read({"table": name, "columns": names})

    def cql(self, select: str) -> pa.RecordBatchReader:
        """The rows of a SELECT in CQL, which reads only the partitions that it names."""
        return self._streams.read({"cql": select})

    @property
    def failure(self) -> SibilaError | None:
        """The latest failure of a read. In a query it is the cause of an error that DuckDB raises."""
        return self._streams.failure

    def close(self) -> None:
        self._streams.close()
        self.duckdb.close()
        self._spill_folder.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _attach(self, keyspace: str, table: str) -> None:
        """Anew for each query, since the table may have been altered. DuckDB registers only in `temp`."""
        [(is_hidden,)] = self.duckdb.execute(
            """SELECT count(*) > 0 FROM information_schema.tables
            WHERE table_catalog = 'memory' AND lower(table_schema) = lower(?) AND lower(table_name) = lower(?)
            AND table_comment IS DISTINCT FROM ?""",
            [keyspace, table, _OWN_VIEW],
        ).fetchall()
        if is_hidden:
            return
        name, source = f'"{keyspace}"."{table}"', f"{keyspace}.{table}"
        self.duckdb.register(source, TableSource(self._streams, name))
        self.duckdb.execute(f'CREATE SCHEMA IF NOT EXISTS memory."{keyspace}"')
        self.duckdb.execute(f'CREATE OR REPLACE VIEW memory.{name} AS FROM temp.main."{source}"')
        self.duckdb.execute(f"COMMENT ON VIEW memory.{name} IS '{_OWN_VIEW}'")

    def _detach_all_but(self, tables: list[tuple[str, str]]) -> None:
        listing = "SELECT schema_name, view_name FROM duckdb_views() WHERE comment = ?"
        for keyspace, table in set(self.duckdb.execute(listing, [_OWN_VIEW]).fetchall()) - set(tables):
            self.duckdb.execute(f'DROP VIEW memory."{keyspace}"."{table}"')
            self.duckdb.unregister(f"{keyspace}.{table}")

    def _named_in(self, query: str, tables: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """To describe them all would be slow in a large schema, while one too many does no harm."""
        words = set(re.findall(r"\w+", query.lower()))
        [(current,)] = self.duckdb.execute("SELECT lower(current_schema())").fetchall()
        keyspaces = words | {current}
        lists_tables = {"show", "tables"} <= words
        named: dict[tuple[str, str], tuple[str, str]] = {}
        for keyspace, table in tables:
            folded = keyspace.lower(), table.lower()
            if folded[0] not in keyspaces or not (folded[1] in words or lists_tables):
                continue
            if folded in named:
                other = ".".join(named[folded])
                raise SibilaError(f"DuckDB ignores letter case, so takes {keyspace}.{table} for {other}")
            named[folded] = keyspace, table
        return list(named.values())

    def _tables(self) -> Iterator[tuple[str, str]]:
        for listing in _LISTINGS:
            yield from zip(*self.cql(listing).read_all().to_pydict().values(), strict=True)


def connect(
    target: str | os.PathLike[str], *, password: str | None = None, **options: Unpack[Options]
) -> Connection:
    """The target is cql://HOST[:PORT][/KEYSPACE], a data folder or an Astra bundle."""
    return Connection(Streams([*_flags(options), "--", os.fspath(target)], password))


def _suggest_table(message: str, tables: list[tuple[str, str]]) -> str | None:
    """DuckDB can suggest only the tables that it knows."""
    missing = re.search(r'Table with name "?(?:\w+\.)?(\w+)"? does not exist', message)
    if not missing:
        return None
    full_names = {table: f"{keyspace}.{table}" for keyspace, table in tables}
    nearest = difflib.get_close_matches(missing[1], full_names, 1)
    return (
        f"The table {missing[1]} does not exist. Did you mean {full_names[nearest[0]]}?" if nearest else None
    )


def _flags(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise TypeError(f"connect() has no option {name!r}")
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Sequence) and not isinstance(value, str):
            yield from (f"{flag}={each}" for each in value)
        elif value is not False and value is not None:
            yield f"{flag}={value}"
