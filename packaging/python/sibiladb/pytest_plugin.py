"""The `sibila_db` fixture. pytest loads this by itself wherever the package is installed."""

from collections.abc import Iterator
from typing import Any

import pytest

from sibiladb import Database, start


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("sibila_schema", "Files, or folders of migrations, that sibila_db runs first", type="paths")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "sibila(**options): what sibila_db gives to sibiladb.start")


@pytest.fixture
def sibila_db(request: pytest.FixtureRequest) -> Iterator[Database]:
    """A database of this test's own. A test's marker outranks its module's, and that the configuration."""
    options: dict[str, Any] = {"schema": request.config.getini("sibila_schema")}
    for marker in reversed(list(request.node.iter_markers("sibila"))):
        if marker.args:
            raise TypeError("The sibila marker takes named options, such as schema= and nodes=")
        options |= marker.kwargs
    with start(**options) as database:
        yield database
