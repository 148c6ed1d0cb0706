"""python -m sibiladb sql TARGET QUERY"""

import argparse
import getpass
import os
import signal
import sys
from typing import Any

from sibiladb import SibilaError

_ROWS_SHOWN = 1000
_EXAMPLES = """\
The password is taken from SIBILA_PASSWORD, or asked for on a terminal.

Examples:
  python -m sibiladb sql cql://127.0.0.1 "SELECT name FROM shop.products WHERE price > 50"
  python -m sibiladb sql ./data "FROM shop.sales JOIN shop.products USING (product_id)" --format csv
  python -m sibiladb sql cql://127.0.0.1/shop "COPY sales TO 'sales.parquet'"
"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m sibiladb")
    sql = parser.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "sql",
        help="Run DuckDB's SQL on the tables of Sibila or Cassandra",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    add = sql.add_argument
    add("target", metavar="TARGET", help="cql://HOST[:PORT][/KEYSPACE], a data folder or an Astra bundle")
    add("query", metavar="QUERY", help="SQL, in which a table is KEYSPACE.TABLE; - is standard input")
    add(
        "--format",
        choices=["table", "csv"],
        default="table",
        help=f"A table shows {_ROWS_SHOWN} rows at most",
    )
    add("--raw", action="store_true", default=False, help="No apostrophe before a formula in CSV")
    add("--scale", type=int, help="Digits after the point, in every decimal. Default: 9")
    add("--as-text", action="append", metavar="COLUMN", help="A column to read as text; may be repeated")
    add("--jobs", type=int, help="Token ranges of a table to read at once. Default: 4")
    add = sql.add_argument_group("connection").add_argument
    add("-u", "--username", default=os.environ.get("SIBILA_USERNAME"))
    add("--local-dc", metavar="NAME", help="Default: that of the first node reached")
    add("--one-node", action="store_true", help="Send every statement to the node that is named")
    add("--timeout", type=float, metavar="SECONDS", help="The wait for a reply. Default: 12")
    add("--consistency", metavar="LEVEL", help="Default: LOCAL_QUORUM")
    add("--tls", action="store_true", help="Use TLS; the --tls-* options imply it")
    add("--tls-ca", metavar="FILE", help="PEM file of the authorities to trust, in place of the system's")
    add("--tls-cert", metavar="FILE", help="PEM file of the client's certificate")
    add("--tls-key", metavar="FILE", help="PEM file of its key")
    add("--tls-name", metavar="NAME", help="The name in the servers' certificates")
    return parser


def _run_sql(target: str, query: str, format: str, raw: bool, **options: Any) -> None:
    # These need the extra, and --help does not.
    from sibiladb.sql import connect  # noqa: I001
    from sibiladb.sql_csv import write_csv
    import duckdb
    import pyarrow

    if options["username"] and "SIBILA_PASSWORD" not in os.environ and sys.stdin.isatty():
        options["password"] = getpass.getpass()
    with connect(target, **options) as db:
        db.duckdb.execute("SET enable_progress_bar = false")  # It would be drawn among the rows.
        try:
            result = db.sql(sys.stdin.read() if query == "-" else query)
            if result is not None and format == "csv":
                write_csv(result, sys.stdout.buffer, is_raw=raw)
            elif result is not None:
                result.show(max_rows=_ROWS_SHOWN)
        except BrokenPipeError:
            raise
        except (duckdb.Error, pyarrow.ArrowException, OSError) as error:
            raise db.failure or SibilaError(str(error).strip()) from None
        sys.stdout.flush()


def main() -> int:
    arguments = _parser().parse_args()
    interruptions = []

    def interrupt(number: int, _: object) -> None:
        interruptions.append(number)  # Raised inside a stream, it comes out as an error of DuckDB's.
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        _run_sql(**vars(arguments))
    except BrokenPipeError:  # As into `head`. Python would flush again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (KeyboardInterrupt, SibilaError, ModuleNotFoundError, OSError) as error:
        if interruptions:
            return 128 + signal.SIGINT
        print(f"sibila: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
