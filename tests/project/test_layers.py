"""Each folder of src/ includes only those before it, and the libraries stay behind their folders."""

import re

import pytest
from harness.programs import ROOT

LAYERS = re.search(r"set\(SIBILA_LAYERS([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()


def includes(folder):
    files = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".h", ".cpp")]
    assert files
    return [(path, name) for path in files for name in re.findall(r'#include ["<](.*)[">]', path.read_text())]


def test_every_folder_is_a_layer():
    assert sorted(path.name for path in (ROOT / "src").iterdir()) == sorted(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_includes_none_after_it(layer):
    later = LAYERS[LAYERS.index(layer) + 1 :]
    assert [(path, name) for path, name in includes(f"src/{layer}") if name.split("/")[0] in later] == []


@pytest.mark.parametrize(
    ("library", "layer"), [("rocksdb/", "upgrade"), ("boost/asio", "net"), ("hnswlib/", "ann"), ("stored.pb.h", "schema")]
)
def test_a_library_has_one_user(library, layer):
    assert {
        path.relative_to(ROOT / "src").parts[0] for path, name in includes("src") if name.startswith(library)
    } == {layer}


def test_public_headers_need_only_the_standard_library():
    assert [name for _, name in includes("include") if "." in name and not name.startswith("sibila/")] == []


def test_pulso_reaches_the_database_through_the_public_headers():
    borrowed = [name for _, name in includes("apps/pulso") if (ROOT / "src" / name).exists()]
    assert {name.split("/")[0] for name in borrowed} == {"base", "tabular"}
