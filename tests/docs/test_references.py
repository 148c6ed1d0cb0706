"""What the manual and --help name exists: pages, headings, subcommands and flags."""

import functools
import re
import subprocess

import pytest
from docs.pages import PAGES, blocks, commands, prose
from harness.programs import ROOT, run


@functools.cache
def help_of(*command):
    done = run(*command, "--help")
    assert done.returncode == 0
    return done.stdout


def subcommands(*command):
    listed = help_of(*command).partition("\nSubcommands:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  ([a-z-]+) ", listed, re.M)


def flags(*command):
    """With those of the commands above it."""
    named = " ".join(re.findall(r"^ {2,6}(-\S+)", help_of(*command), re.M))
    return set(re.findall(r"-[\w-]+", named)) | (flags(*command[:-1]) if command[1:] else set())


def unknown_words(line):
    """The subcommands and flags that a line gives to sibila, pulso or ./dev, and that they do not have."""
    line = re.sub(r"""\\\n|"[^"]*"|'[^']*'| #.*""", " ", line)
    unknown = []
    for name, rest in re.findall(r"(?:^|\| |bin/)(sibila|pulso) ([a-z][^|;&<>\n]*)", line):
        command, words = [name], rest.split()
        while words and words[0] in subcommands(*command):
            command.append(words.pop(0))
        if command == [name]:
            unknown.append(words[0])
        unknown += set(re.findall(r"(?<=[ (\[])--?[a-z][a-z-]*", rest)) - flags(*command)
    usage = subprocess.check_output([ROOT / "dev", "help"], text=True) if "./dev " in line else ""
    return unknown + [
        verb for verb in re.findall(r"\./dev [a-z-]+", line) if not re.search(rf"{verb}\s", usage)
    ]


def all_subcommands(*command):
    return [
        each
        for name in subcommands(*command)
        for each in [(*command, name), *all_subcommands(*command, name)]
    ]


@pytest.mark.parametrize("name", ["sibila", "pulso"])
def test_each_subcommand_s_help_has_true_examples(name):
    assert (name, "serve") in all_subcommands(name)
    for command in all_subcommands(name):
        examples = help_of(*command).partition("Examples:\n")[2].partition("\n\n")[0].splitlines()
        assert any(" ".join(command) in example for example in examples), command
        assert [word for example in examples for word in unknown_words(example.strip())] == [], command


def test_a_wrong_word_is_found():
    assert unknown_words("sibila shell -e 'x --y' --tsl | sibila chek -") == ["--tsl", "chek"]
    assert unknown_words("./dev bild") == ["./dev bild"]


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_in_a_page_have_true_flags(page):
    lines = re.findall(r"`([^`]+)`", prose(page).replace("\n", " ")) + [
        command.text for command in commands(page)
    ]
    assert {line: words for line in lines if (words := unknown_words(line))} == {}


def test_the_manual_has_every_subcommand():
    manual = "".join((ROOT / page).read_text() for page in PAGES)
    every = [" ".join(command) for name in ("sibila", "pulso") for command in all_subcommands(name)]
    assert [command for command in every if command not in manual] == []


def links(page):
    """Each as a path and an anchor. Those to other sites are left out."""
    found = re.findall(r"\]\((?!https?://)([^)#]*)#?([^)]*)\)", prose(page))
    return [
        (((ROOT / page).parent / path).resolve() if path else ROOT / page, anchor) for path, anchor in found
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    assert [
        (path, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ] == []


def test_the_readme_leads_to_every_page():
    assert {ROOT / page for page in PAGES[1:]} - {path for path, _ in links("README.md")} == set()


def test_the_test_suites_are_quoted_from_their_files():
    files = [
        path.read_text()
        for path in (ROOT / "examples/test-suites").rglob("*.*")
        if path.suffix in (".py", ".ini", ".js", ".java", ".xml", ".go", ".cs")
    ]
    quoted = [text for language, text in blocks("docs/test-suites.md") if language not in ("sh", "console")]
    assert quoted and [text for text in quoted if not any(text in file for file in files)] == []
