"""Every command of the manual is run, or circumstances.toml says why not."""

import subprocess

import pytest
from docs.pages import CIRCUMSTANCES, PAGES, blocks, commands, script
from docs.reader import UTILITIES, matches
from harness.programs import run_in_own_network

RUNNABLE = {"sibila", "pulso", "cqlsh", "python", "./dev", "echo", "printf", *UTILITIES}
NOT_COMMANDS = {
    "cmake",
    "cpp",
    "cql",
    "csharp",
    "csv",
    "go",
    "hcl",
    "ini",
    "java",
    "js",
    "json",
    "python",
    "sql",
    "text",
    "xml",
    "yaml",
}


@pytest.mark.namespaces
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page) and script(page)])
def test_a_reader_sees_what_the_page_shows(page, tmp_path):
    run_in_own_network("-m", "docs.reader", str(tmp_path), page)


@pytest.mark.namespaces
@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("```console\n$ echo one\ntwo\n```", "The page shows:\ntwo"),
        ("```sh\nsibila shell -e 'USE system'\n```", "It exits with 1"),
        ("```sh\nsibila serve --no-such-flag\n```", "It did not start"),
    ],
)
def test_an_untrue_page_fails(tmp_path, capfd, block, complaint):
    (tmp_path / "page.md").write_text(block)
    with pytest.raises(subprocess.CalledProcessError):
        run_in_own_network("-m", "docs.reader", str(tmp_path), str(tmp_path / "page.md"))
    assert complaint in capfd.readouterr().err


@pytest.mark.parametrize("page", PAGES)
def test_each_command_is_run_or_has_a_reason(page):
    assert {language for language, _ in blocks(page)} <= {"sh", "console", *NOT_COMMANDS}
    played = script(page)
    for command in commands(page):
        first = next(word for word in command.text.split() if "=" not in word)
        assert command not in played or first in RUNNABLE or first.startswith("build/release/bin/"), (
            command.text
        )


def test_no_reason_has_outlived_its_command():
    for page, circumstances in CIRCUMSTANCES.items():
        for start, reason in circumstances.get("not_run", {}).items():
            assert reason and any(command.text.startswith(start) for command in commands(page)), (page, start)


def test_dots_stand_for_what_varies():
    assert matches("a\n...\nb ... c\n", "a\n1\n2\nb 3 c\n") and matches("a\n...\n", "a\n")
    assert not matches("a ...\n", "a 1\n2\n") and not matches("a.c\n", "abc\n")
