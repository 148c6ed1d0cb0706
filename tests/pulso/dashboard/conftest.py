import itertools
import shutil

import pytest
from harness.pulso import Pulso
from playwright.sync_api import expect, sync_playwright

from .dashboard import DESKTOP, PHONE, Dashboard, Viewer

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)
_keyspace_numbers = itertools.count()


@pytest.fixture(scope="package")
def browser():
    path = shutil.which("chromium")
    assert path, "Chromium is not on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(
    params=[
        Viewer("en", DESKTOP),
        Viewer("es", PHONE),
        pytest.param(Viewer("es", DESKTOP, "cassandra"), marks=pytest.mark.cassandra),
    ],
    ids=str,
)
def viewer(request):
    return request.param


@pytest.fixture
def pulso(request, viewer):
    """A new network for each test."""
    target = request.getfixturevalue("cassandra").url if viewer.database == "cassandra" else ":memory:"
    with Pulso(target, "--keyspace", f"dashboard{next(_keyspace_numbers)}") as service:
        yield service


@pytest.fixture
def visit(browser, viewer):
    """Makes a tab. Its page must throw nothing, and fetch nothing from elsewhere."""
    faults, pages = [], []

    def new_tab(pulso, **options):
        page = browser.new_page(
            locale={"en": "en-GB", "es": "es-PE"}[viewer.language],
            timezone_id="Asia/Tokyo",
            viewport={"width": viewer.width, "height": 720},
            has_touch=viewer.width == PHONE,
            **options,
        )
        pages.append(page)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(pulso.url) or faults.append(request.url))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return Dashboard(page, pulso, viewer)

    yield new_tab
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def ui(pulso, visit):
    return visit(pulso)
